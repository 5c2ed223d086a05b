//! A quick, seeded pass over the fuzz targets, which keeps them working. `run.sh` fuzzes them in earnest.

mod targets;

#[test]
fn mutated_seeds_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for target in targets::TARGETS {
        println!("{}", target.name);
        for seed in target.seeds.iter().flat_map(|seed| std::iter::repeat_n(*seed, 150)) {
            let (mut bytes, [from, to, place]) = (seed.to_vec(), [(); 3].map(|()| random.usize(..seed.len())));
            bytes.splice(
                place..(place + random.usize(..3)).min(seed.len()),
                seed[from..to.clamp(from, from + 5)].iter().copied(),
            );
            jstage::program::with_stack(|| (target.run)(&bytes));
        }
    }
}
