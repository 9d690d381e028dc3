use crate::rig::Rig;

#[tokio::test]
async fn passes_the_contract_suite() {
    let rig = Rig::showing(include_str!("scene.html")).await;
    let outcome = sim_device::contract::run(&*rig.device).await;
    assert_eq!(outcome.lacking, ["h264"]);
    rig.close().await;
}
