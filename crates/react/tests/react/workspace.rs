//! Which files are served as source, in a temporary folder that holds a project and its neighbours.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use sim_model::{ErrorCode, Result, limits};
use sim_react::Workspace;
use tempfile::TempDir;

struct Disk(TempDir);

impl Disk {
    fn with(files: &[&str]) -> Self {
        let disk = Self(tempfile::tempdir().expect("a temporary folder"));
        files.iter().for_each(|file| disk.write(file, "first\nsecond"));
        disk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(path, text).expect("a writable file");
    }

    fn link(&self, link: &str, target: &str) {
        symlink(self.path(target), self.path(link)).expect("a new link");
    }

    fn read(&self, project: &str, file: &str) -> Result<Vec<String>> {
        let workspace = Workspace::new(Some(self.path(project)));
        Ok(workspace.window(&self.path(file).to_string_lossy(), 0, 80)?.lines)
    }

    #[track_caller]
    fn serves(&self, project: &str, file: &str) {
        assert_eq!(self.read(project, file).expect(file), ["first", "second"]);
    }

    #[track_caller]
    fn refuses(&self, project: &str, file: &str, why: &str) {
        let error = self.read(project, file).expect_err(file);
        assert!(error.message.contains(why), "{file}: {error}");
    }
}

#[test]
fn a_file_outside_is_refused_alike_whether_or_not_it_exists() {
    let disk = Disk::with(&["app/App.tsx", "other/Other.tsx", "app-two/App.tsx"]);
    disk.serves("app", "app/App.tsx");
    for file in [
        "other/Other.tsx",
        "other/Missing.tsx",
        "app-two/App.tsx",
        "app/../other/Other.tsx",
        "app/missing/../../other/Other.tsx",
    ] {
        disk.refuses("app", file, "outside the project");
    }
    assert_eq!(disk.read("app", "app/Missing.tsx").expect_err("absent").code, ErrorCode::NotFound);
}

#[test]
fn a_link_is_judged_by_where_it_leads() {
    let disk = Disk::with(&["app/App.tsx", "app/.env", "other/Other.tsx"]);
    disk.link("app/Linked.tsx", "other/Other.tsx");
    disk.link("app/folder", "other");
    disk.link("app/env.ts", "app/.env");
    disk.link("shortcut", "app");
    for file in ["app/Linked.tsx", "app/folder/Other.tsx", "app/folder/Missing.tsx"] {
        disk.refuses("app", file, "outside the project");
    }
    disk.refuses("app", "app/env.ts", "not a source file");
    disk.serves("app", "shortcut/App.tsx");
    disk.serves("shortcut", "app/App.tsx");
}

#[test]
fn a_monorepo_is_one_workspace() {
    for (marker, text) in [
        ("package.json", "\u{feff}{\"workspaces\": [\"apps/*\"]}"),
        ("pnpm-workspace.yaml", "packages: [apps/*]"),
    ] {
        let files = ["repo/packages/ui/Card.tsx", "repo/node_modules/.pnpm/a@1/index.js"];
        let disk = Disk::with(&["repo/apps/shop/App.tsx", files[0], files[1], "Beside.tsx"]);
        disk.refuses("repo/apps/shop", files[0], "outside the project");
        disk.write(&format!("repo/{marker}"), text);
        files.iter().for_each(|file| disk.serves("repo/apps/shop", file));
        disk.refuses("repo/apps/shop", "Beside.tsx", "outside the project");
    }
}

#[test]
fn dotfiles_and_keys_are_not_source() {
    let private = [
        ".env",
        ".env.json",
        ".git/hooks/check.js",
        "release.keystore",
        "AuthKey.p8",
        "google-services.json",
        "Service_Account.JSON",
    ];
    for file in private.map(|file| format!("app/{file}")) {
        Disk::with(&[&file]).refuses("app", &file, "not a source file");
    }
    Disk::with(&[".work/app/Keyboard.tsx"]).serves(".work/app", ".work/app/Keyboard.tsx");
}

#[test]
fn the_root_folder_is_nobodys_project() {
    Disk::with(&["App.tsx"]).refuses("/", "App.tsx", "outside the project");
}

#[test]
fn a_file_saved_on_windows_reads_like_any_other() {
    let disk = Disk::with(&[]);
    disk.write("app/My Écran.tsx", "\u{feff}first\r\nsecond");
    disk.serves("app", "app/My Écran.tsx");
}

#[test]
fn a_file_past_the_limit_or_a_line_past_the_end_is_refused() {
    let disk = Disk::with(&["app/App.tsx"]);
    disk.write("app/huge.js", vec![b' '; limits::SOURCE_FILE_BYTES + 1]);
    disk.refuses("app", "app/huge.js", "larger than 8 MiB");

    let (workspace, file) = (Workspace::new(Some(disk.path("app"))), disk.path("app/App.tsx"));
    let error = workspace.window(&file.to_string_lossy(), u32::MAX, u32::MAX).expect_err("no line");
    assert!(error.message.contains("has 2 lines"), "{error}");
}

#[test]
fn a_bare_name_finds_one_source_file_of_the_project() {
    let disk = Disk::with(&[
        "app/src/Cart.tsx",
        "app/src/MyCart.tsx",
        "app/node_modules/kit/Cart.tsx",
        "app/a/index.tsx",
        "app/b/index.tsx",
        "app/secrets.json",
        "app/.private/Hidden.tsx",
        "other/Other.tsx",
    ]);
    disk.link("app/linked", "other");
    let workspace = Workspace::new(Some(disk.path("app")));
    let real = |file| disk.path(file).canonicalize().expect(file).display().to_string();
    let resolve = |file, on_screen: &[&'static str]| {
        workspace.resolve(file, &on_screen.iter().map(|it| real(*it)).collect::<BTreeSet<_>>())
    };

    assert_eq!(resolve("Cart.tsx", &[]), Ok(real("app/src/Cart.tsx")));
    assert_eq!(resolve("./a/index.tsx", &[]), Ok(real("app/a/index.tsx")));
    assert_eq!(resolve("index.tsx", &["app/b/index.tsx"]), Ok(real("app/b/index.tsx")));
    let several = resolve("index.tsx", &[]).expect_err("two files");
    assert_eq!(several.code, ErrorCode::Ambiguous);
    assert_eq!(several.evidence, [real("app/a/index.tsx"), real("app/b/index.tsx")]);
    let short = workspace.short_names();
    assert_eq!(short(&real("app/src/Cart.tsx")), "Cart.tsx");
    assert_eq!(short(&real("app/a/index.tsx")), "a/index.tsx");
    for file in ["secrets.json", "Hidden.tsx", "Other.tsx", "../other/Other.tsx", ""] {
        let error = resolve(file, &["other/Other.tsx"]).expect_err(file);
        assert_eq!(error.code, ErrorCode::NotFound, "{file}");
    }
}
