use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    jstage::stream::use_huge_pages(false);
    // A worker that died alone would leave the others waiting for its turn.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    jstage::program::with_stack(|| jstage::cli::main(std::env::args_os().collect()))
}
