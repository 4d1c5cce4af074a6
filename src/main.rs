/// Generating is a sixth quicker with it than with glibc's, and it gives back the memory of old canvases.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lairwright::main()
}
