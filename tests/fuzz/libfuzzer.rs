//! The libFuzzer program that `run.sh` builds. `FUZZ_TARGET` names what it fuzzes.
#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap();
    let target = targets::TARGETS.into_iter().find(|target| target.name == name).expect("no such target");
    for (number, seed) in target.seeds.iter().enumerate() {
        std::fs::write(format!("corpus/seed-{number}"), seed).unwrap();
    }
    target.run
});

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&TARGET); }, |bytes: &[u8]| jstage::program::with_stack(|| TARGET(bytes)));
