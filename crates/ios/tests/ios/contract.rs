//! The suite that every back end passes, by each route. Either tool is enough alone.

use sim_stand_ins::{Device, Faults, StandIns};

use crate::mac;

async fn check(mac: StandIns, faults: impl FnOnce(&mut Faults), lacking: &[&str]) {
    mac.set_faults(faults);
    let device = mac::connect(&mac).await;
    assert_eq!(sim_device::contract::run(&*device).await.lacking, lacking);
    assert!(!mac.device().is_pressed(), "a finger or a key was left down");
    device.close().await;
    mac::no_tool_is_left_running(&mac).await;
}

#[tokio::test]
async fn axe_on_xcode_27() {
    let mac = StandIns::new([Device::iphone()]).without("idb_companion");
    let faults = |faults: &mut Faults| (faults.xcode27, faults.noisy) = (true, true);
    check(mac, faults, &["live-touch", "pinch", "h264", "page", "activity"]).await;
}

#[tokio::test]
async fn the_companion_on_an_ipad() {
    let mac = StandIns::new([Device::ipad()]).without("axe");
    let faults = |faults: &mut Faults| {
        (faults.ios.no_devicectl, faults.ios.chunk_bytes) = (true, Some(997));
    };
    check(mac, faults, &["page", "activity"]).await;
}

#[tokio::test]
async fn a_companion_that_turns_points_and_pictures_by_itself() {
    let faults = |faults: &mut Faults| faults.ios.upright_companion = true;
    check(mac::with_both(), faults, &["page", "activity"]).await;
}

#[tokio::test]
async fn an_old_companion_on_an_old_xcode_without_a_jpeg_encoder() {
    let faults = |faults: &mut Faults| {
        let ios = &mut faults.ios;
        (ios.old_companion, ios.no_mjpeg) = (true, true);
        (ios.no_devicectl, ios.no_orientation_report) = (true, true);
    };
    check(mac::with_companion(), faults, &["pinch", "page", "activity", "rotation"]).await;
}

#[tokio::test]
async fn both_tools_with_the_work_shared() {
    let mac = mac::with_both();
    let faults = |faults: &mut Faults| (faults.xcode27, faults.ios.old_companion) = (true, true);
    check(mac.clone(), faults, &["live-touch", "pinch", "page", "activity"]).await;
    for call in ["axe tap", "idb accessibility_info", "idb video_stream", "orientation set"] {
        assert!(!mac.calls(call).is_empty(), "`{call}` was never used");
    }
    assert_eq!(mac.calls("axe describe-ui"), []);
}
