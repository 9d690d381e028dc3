use std::time::Duration;

use sim_model::ErrorCode;
use sim_process::{Command, StderrTail, TemporaryFolder, Toolbox};
use tokio::io::{AsyncBufReadExt, BufReader};

const AMPLE: Duration = Duration::from_secs(60);
const AS_SERVER: &str = "ACT_AS_SERVER";

fn shell(script: &str) -> Command {
    Toolbox::from_environment().find("sh").expect("a shell").command(["-c", script])
}

async fn has_ended(pid: &str) -> bool {
    for _ in 0..600 {
        let state = shell(&format!("ps -o stat= -p {pid}")).run(AMPLE).await.expect("ps runs");
        if state.stdout_text().trim().chars().next().is_none_or(|state| state == 'Z') {
            return true;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    false
}

#[tokio::test]
async fn arguments_and_input_arrive_unchanged() {
    let text = "a \"b\" $(echo c) 你好 ";
    let output = shell(r#"printf %s "$0"; cat"#).args([text]).input(text).run(AMPLE).await.unwrap();
    assert_eq!(output.stdout_text(), text.repeat(2));
}

#[tokio::test]
async fn a_program_that_reads_stdin_finds_it_empty() {
    assert_eq!(shell("cat; echo done").run(AMPLE).await.unwrap().stdout_text(), "done\n");
}

#[tokio::test]
async fn a_talkative_child_never_blocks_and_its_last_lines_are_kept() {
    let script = "head -c 1000000 /dev/zero >&2; printf '\\n%s\\n' 1 2 3 4 5 6 7 >&2";
    let mut child = shell(script).spawn().unwrap();
    let tail = StderrTail::of(&mut child);
    assert!(child.wait().await.unwrap().success());
    assert_eq!(tail.read().await, ["2", "3", "4", "5", "6", "7"]);
}

#[tokio::test]
async fn a_failure_carries_the_programs_stderr_tail() {
    let error =
        shell("echo no such device >&2; exit 3").run(AMPLE).await.unwrap().success().unwrap_err();
    assert_eq!(
        (error.code, error.evidence),
        (ErrorCode::Failed, vec!["no such device".to_owned()])
    );
}

#[tokio::test]
async fn a_hung_program_is_stopped_at_its_deadline() {
    let error = shell("sleep 600").run(Duration::from_millis(100)).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Timeout);
}

#[tokio::test]
async fn dropping_a_child_ends_what_it_started() {
    let mut child = shell("sleep 600 & echo $!; wait").spawn().unwrap();
    let grandchild =
        BufReader::new(child.stdout().unwrap()).lines().next_line().await.unwrap().unwrap();
    drop(child);
    assert!(has_ended(&grandchild).await);
}

#[tokio::test]
async fn a_killed_childs_output_ends_although_nobody_waits_for_it() {
    let mut child = shell("sleep 600 & echo $!; kill -9 $$").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout().unwrap()).lines();
    assert!(has_ended(&lines.next_line().await.unwrap().unwrap()).await);
    assert_eq!(lines.next_line().await.unwrap(), None);
}

#[tokio::test]
async fn children_do_not_outlive_a_killed_server() {
    if std::env::var_os(AS_SERVER).is_some() {
        let child = shell("sleep 600").spawn().unwrap();
        eprintln!("{}", child.id().unwrap());
        return std::future::pending().await;
    }
    let this = Toolbox::from_environment().at(&std::env::current_exe().unwrap()).unwrap();
    let rerun = this.command(["children_do_not_outlive_a_killed_server", "--nocapture"]);
    let mut server = rerun.env(AS_SERVER, "1").spawn().unwrap();
    let child =
        BufReader::new(server.stderr().unwrap()).lines().next_line().await.unwrap().unwrap();
    assert!(child.parse::<u32>().is_ok(), "{child}");
    drop(server);
    assert!(has_ended(&child).await);
}

#[tokio::test]
async fn a_temporary_folder_does_not_outlive_a_killed_server() {
    if std::env::var_os(AS_SERVER).is_some() {
        let folder = TemporaryFolder::with_prefix("a b:* é").unwrap();
        std::fs::write(folder.path().join("cookies"), "secret").unwrap();
        eprintln!("{}", folder.path().display());
        return std::future::pending().await;
    }
    let parent = tempfile::tempdir().unwrap();
    let neighbour = parent.path().join("a");
    std::fs::create_dir(&neighbour).unwrap();
    let this = Toolbox::from_environment().at(&std::env::current_exe().unwrap()).unwrap();
    let rerun = this.command(["a_temporary_folder_does_not_outlive", "--nocapture"]);
    let mut server = rerun.env(AS_SERVER, "1").env("TMPDIR", parent.path()).spawn().unwrap();
    let line = BufReader::new(server.stderr().unwrap()).lines().next_line().await.unwrap();
    let folder = std::path::PathBuf::from(line.unwrap());
    assert!(folder.join("cookies").exists());
    drop(server);
    let removal = async {
        while folder.exists() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(AMPLE, removal).await.unwrap();
    assert!(neighbour.exists());
}

#[tokio::test]
async fn many_children_fit_under_the_descriptor_limit_of_a_mac() {
    if std::env::var_os(AS_SERVER).is_some() {
        let children: Vec<_> = (0..150).map(|_| shell("exec sleep 600").spawn().unwrap()).collect();
        return assert!(children.iter().all(|child| child.id().is_some()));
    }
    let rerun = shell(r#"ulimit -Sn 256 && exec "$0" many_children_fit"#);
    let rerun = rerun.args([std::env::current_exe().unwrap()]).env(AS_SERVER, "1");
    let printed = rerun.run(AMPLE).await.unwrap().stdout_text();
    assert!(printed.contains("ok. 1 passed"), "{printed}");
}

#[test]
fn an_isolated_toolbox_finds_nothing_of_this_computer() {
    assert!(Toolbox::isolated().find("sh").is_none());
    assert!(Toolbox::isolated().with_variable("PATH", "/bin").find("sh").is_some());
}
