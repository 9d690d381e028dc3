//! Generates the emulator's gRPC client. `protox` spares users an installed `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["emulator.proto"], ["proto"])?;
    let generator = tonic_prost_build::configure().build_server(false).build_transport(false);
    Ok(generator.bytes(".").compile_fds(descriptors)?)
}
