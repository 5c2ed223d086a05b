use std::io::Write;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    jstage::stream::use_huge_pages(false);
    // A worker that died alone would leave the others waiting for its turn.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let status = jstage::program::with_stack(|| jstage::cli::main(std::env::args_os().collect()));
    let _ = std::io::stdout().flush();
    // At an ordinary exit the allocator first hands its memory back piece by piece, to no purpose.
    signal_hook::low_level::exit(status.into())
}
