//! Generates the companion's client, without `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto/idb.proto");
    let protocol = protox::compile(["idb.proto"], ["proto"])?;
    let client = tonic_prost_build::configure().build_server(false).build_transport(false);
    Ok(client.bytes(".").compile_fds(protocol)?)
}
