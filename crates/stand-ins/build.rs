//! Generates the gRPC servers from the back ends' protocols, without `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folders = ["../android/proto", "../ios/proto"];
    for folder in folders {
        println!("cargo::rerun-if-changed={folder}");
    }
    let protocols = protox::compile(["emulator.proto", "idb.proto"], folders)?;
    Ok(tonic_prost_build::configure().build_client(false).bytes(".").compile_fds(protocols)?)
}
