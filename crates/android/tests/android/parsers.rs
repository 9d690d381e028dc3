//! The parsers on small fixtures of our own.

use sim_android::parse::logcat::AppLog;
use sim_android::parse::uiautomator::{self, Absence};
use sim_android::parse::{devices, discovery, packages, window::window};
use sim_model::{ErrorCode, Fault, LogLevel, Orientation, Rect, Result, Size, Tree, limits};

use crate::rig::{self, find, refused};

const CHECKOUT: &str = include_str!("fixtures/checkout.xml");

fn parse(answer: &[u8]) -> Result<Tree> {
    uiautomator::tree(uiautomator::hierarchy(answer).unwrap(), &rig::window(800, 1600, 320))
}

#[test]
fn views_become_elements_in_upright_points() {
    let tree =
        parse(format!("at vendor.Theme.load(<init>)\r\n{CHECKOUT}UI hierchary dumped").as_bytes())
            .unwrap();
    let described = |id: &str| {
        let element = find(&tree, id);
        (element.ios_type(), element.label.as_deref(), element.value.as_deref())
    };
    assert_eq!(find(&tree, "com.shop").frame, Rect::new(0.0, 0.0, 800.0, 400.0));
    assert_eq!(find(&tree, "title").frame, Rect::new(100.0, 50.0, 200.0, 30.0));
    assert_eq!(described("title"), ("StaticText", Some("Say \"hi\"\n📷"), None));
    assert_eq!(described("email"), ("TextField", Some("Email"), None));
    assert_eq!(described("password"), ("SecureTextField", Some("Password"), Some("••••••")));
    assert_eq!(described("wrap"), ("CheckBox", Some("Gift wrap"), Some("1")));
    assert_eq!(described("buy"), ("Button", Some("Buy, $5"), None));
    assert_eq!(described("card"), ("GenericElement", None, None));
    assert_eq!(described("list"), ("ScrollArea", None, None));
    assert!(!find(&tree, "buy").enabled && find(&tree, "broken").frame.is_empty());
    assert!(tree.iter().all(|(_, element)| element.id.as_deref() != Some("content")));
}

#[test]
fn without_hints_a_password_fields_text_is_its_placeholder_unless_it_is_masked() {
    for (text, placeholder, value) in [
        ("Password", Some("Password"), None),
        ("密码", Some("密码"), None),
        ("Password *", Some("Password *"), None),
        ("•••", None, Some("•••")),
        ("••x", None, Some("•••")),
        ("x", None, Some("•")),
    ] {
        let node = format!(r#"<node text="{text}" password="true" resource-id="it"/>"#);
        let tree = parse(format!("<hierarchy>{node}</hierarchy>").as_bytes()).unwrap();
        let field = find(&tree, "it");
        assert_eq!((field.placeholder.as_deref(), field.value.as_deref()), (placeholder, value));
    }
}

#[test]
fn a_dump_is_judged_by_its_content() {
    let absence = |answer: &str| uiautomator::hierarchy(answer.as_bytes()).err();
    assert_eq!(absence("ERROR: could not get idle state."), Some(Absence::NeverIdle));
    assert_eq!(absence("<hierarchy rotation=\"0\" />"), Some(Absence::NoWindow));
    assert_eq!(absence(&CHECKOUT[..400]), Some(Absence::Interrupted));
    assert_eq!(absence(&CHECKOUT.replace("Gift wrap", "null root node")), None);
    refused(parse(b"<hierarchy><node></hierarchy>"), ErrorCode::Failed, "not valid XML");
}

#[test]
fn a_dump_is_read_up_to_each_limit_and_refused_beyond() {
    let wrap = |nodes: String| parse(format!("<hierarchy>{nodes}</hierarchy>").as_bytes());
    let wide = |count: usize| wrap("<node/>".repeat(count - 1));
    let deep = |levels: usize| wrap("<node>".repeat(levels - 1) + &"</node>".repeat(levels - 1));
    let long = |bytes: usize| wrap(" ".repeat(bytes - "<hierarchy></hierarchy>".len()));
    assert_eq!(wide(limits::TREE_ELEMENTS).unwrap().len(), limits::TREE_ELEMENTS);
    refused(wide(limits::TREE_ELEMENTS + 1), ErrorCode::Invalid, "elements");
    assert_eq!(deep(limits::TREE_LEVELS).unwrap().len(), limits::TREE_LEVELS);
    refused(deep(limits::TREE_LEVELS + 1), ErrorCode::Invalid, "levels");
    assert!(long(limits::TREE_BYTES).is_ok());
    refused(long(limits::TREE_BYTES + 1), ErrorCode::Invalid, "bytes");
}

#[test]
fn damaged_output_never_panics() {
    let mut random = fastrand::Rng::with_seed(11);
    let samples = [CHECKOUT, LISTING, REPORT, LOG];
    let mut trees = 0;
    for sample in samples.iter().cycle().take(2000) {
        let mut bytes = sample.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            let end = (at + random.usize(0..12)).min(bytes.len());
            bytes.splice(at..end, random.choice(b"<>\"'&[],: \n(/0\xff").copied());
        }
        let text = String::from_utf8_lossy(&bytes);
        trees += usize::from(uiautomator::hierarchy(&bytes).is_ok() && parse(&bytes).is_ok());
        devices::attached(&text);
        window(&text).map(|window| window.screen());
        text.lines().for_each(|line| drop(AppLog::default().read(line)));
    }
    assert!(trees > 50, "the damage is slight enough to reach the whole parser: {trees}");
}

const LISTING: &str = "* daemon not running; starting now at tcp:5037\r\nList of devices attached\r\n\
    my device 2            device usb:1-1 product:b0q model:SM_S908B device:b0q transport_id:4\r\n\
    adb-R5C (2)._adb-tls-connect._tcp\toffline\r\n\
    0A1B                   no permissions (missing udev rules?); see [http://x/device.html] usb:1-2\r\n\r\n";

#[test]
fn serials_may_hold_spaces_and_state_words() {
    let rows = devices::attached(LISTING);
    let rows: Vec<_> =
        rows.iter().map(|row| (&*row.serial, &*row.state, row.model.as_deref())).collect();
    let expected = [
        ("my device 2", "device", Some("SM S908B")),
        ("adb-R5C (2)._adb-tls-connect._tcp", "offline", None),
        ("0A1B", "no permissions", None),
    ];
    assert_eq!(rows, expected);
}

const REPORT: &str = "Physical size: 1440x3200\r\nOverride size: 720x1600\r\n\
    Physical density: 640\r\nOverride density: 320\r\n\
    Display: mDisplayId=7\n mCurrentRotation=ROTATION_180\n\
    Display: mDisplayId=0 rootTasks=2\n mUserRotation=ROTATION_0\n mCurrentRotation=ROTATION_270\n\
    InsetsSource type=ITYPE_IME frame=[0,400][1600,720] visibleFrame=[0,0][0,0] visible=true\n";

#[test]
fn overrides_and_the_main_display_decide_the_screen() {
    let read = window(REPORT).unwrap();
    assert_eq!(read.screen().size, Size { width: 800.0, height: 360.0 });
    assert_eq!((read.screen().orientation, read.panel.width), (Orientation::LandscapeRight, 1440));
    assert_eq!(read.keyboard, Some(Rect::new(0.0, 400.0, 1600.0, 320.0)));
    assert_eq!(window(&REPORT.replace("visible=true", "visible=false")).unwrap().keyboard, None);
    assert_eq!(window("Physical size: 0x0\nPhysical density: 420"), None);
    assert_eq!(window("cmd: Can't find service: window"), None);
}

const LOG: &str = "--------- beginning of main\n\
    12-25 18:00:00.001 E/WifiHAL (  512): chatter\n\
    12-25 18:00:00.002 I/ActivityManager(  600): Start proc 70:com.sync/u0a1 for service {com.sync/.Job}\n\
    12-25 18:00:00.003 I/Sync    (   70): chatter\n\
    12-25 18:00:00.004 I/ActivityManager(  600): Start proc 81:com.shop/u0a2 for next-top-activity {com.shop/.Main}\n\
    12-25 18:00:00.005 D/Net (v2)(   81): GET /a (cached): 200\r\n\
    12-25 18:00:00.006 W/ReactNativeJS(12345):   indented\n\
    12-25 18:00:00.007 F/DEBUG   (  900): signal 11\n";

#[test]
fn the_log_keeps_apps_and_crashes() {
    let mut log = AppLog::default();
    let entries: Vec<_> = LOG.split('\n').filter_map(|line| log.read(line)).collect();
    let entries: Vec<_> =
        entries.iter().map(|entry| (entry.level, entry.message.as_str())).collect();
    let expected = [
        (LogLevel::Debug, "Net (v2): GET /a (cached): 200"),
        (LogLevel::Warn, "ReactNativeJS:   indented"),
        (LogLevel::Error, "DEBUG: signal 11"),
    ];
    assert_eq!(entries, expected);
}

#[test]
fn only_the_cause_of_an_apps_death_is_a_crash() {
    let mut log = AppLog::default();
    log.include(81);
    let lines = [
        "E/AndroidRuntime(   70): FATAL EXCEPTION: main",
        "E/AndroidRuntime(   81): FATAL EXCEPTION: main",
        "E/AndroidRuntime(   81): Process: com.shop, PID: 81",
        "E/AndroidRuntime(   70): java.lang.IllegalStateException: another's",
        "E/AndroidRuntime(   81): java.lang.NullPointerException",
        "E/AndroidRuntime(   81): \tat com.shop.Main.onCreate(Main.kt:12)",
        "F/libc    (   81): Fatal signal 11 (SIGSEGV)",
    ];
    let entries = lines.iter().filter_map(|line| log.read(&format!("12-25 18:00:00.001 {line}")));
    let crashes: Vec<_> =
        entries.filter(|it| it.fault == Some(Fault::Crash)).map(|it| it.message).collect();
    let causes =
        ["AndroidRuntime: java.lang.NullPointerException", "libc: Fatal signal 11 (SIGSEGV)"];
    assert_eq!(crashes, causes);
}

#[test]
fn a_discovery_file_gives_the_serial_port_and_whole_token() {
    let file = "port.serial=5556\r\navd.name=Pixel 9\r\navd.id=Pixel_9\r\ngrpc.port=8556\r\ngrpc.token=YQ==\r\n";
    let found = discovery::announcement(file).unwrap();
    assert_eq!((&*found.serial, found.avd.as_deref()), ("emulator-5556", Some("Pixel_9")));
    assert_eq!((found.grpc_port, found.token.as_deref()), (Some(8556), Some("YQ==")));
    assert!(discovery::announcement("grpc.port=8554").is_none());
    let names = ["pid_12.ini", "pid_12_info.ini", "pid_-1.ini", "12"];
    assert_eq!(names.map(discovery::process_id), [Some(12), Some(12), None, None]);
}

#[test]
fn the_systems_chooser_is_not_taken_for_the_apps_launcher() {
    let chooser = "priority=0\nandroid/com.android.internal.app.ResolverActivity\n";
    assert_eq!(packages::component(chooser, "com.shop"), None);
    let both =
        "2 activities found:\n  Activity #0:\n    com.shop/.Main\n    com.shop/leakcanary.Leaks\n";
    assert_eq!(packages::component(both, "com.shop"), Some("com.shop/.Main"));
}
