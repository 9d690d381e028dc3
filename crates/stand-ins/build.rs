//! Generates the companion's server from the iOS crate's protocol, without `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../ios/proto/idb.proto");
    let protocol = protox::compile(["idb.proto"], ["../ios/proto"])?;
    Ok(tonic_prost_build::configure().build_client(false).bytes(".").compile_fds(protocol)?)
}
