//! Links the unwinder into the binary on GNU/Linux. Loading `libgcc_s.so` for it is a tenth of a small run.

fn main() {
    let is =
        |key: &str, value: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|found| found == value);
    println!("cargo::rerun-if-changed=src/build.rs");
    // A fully static build has it already.
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("OS", "linux") && is("ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
}
