use sim_model::{Element, ErrorCode, Role, Tree};

use crate::rig::Rig;

/// Without the groups that only hold things together.
fn outline(tree: &Tree) -> Vec<String> {
    let says = |it: &Element| it.role != Role::Group || it.modal || it.id.is_some();
    let line = |(id, element): (_, &Element)| {
        let flag = |is_set: bool, name: &str| is_set.then(|| name.to_owned());
        let words = [
            Some(element.ios_type().to_owned()),
            element.label.as_ref().map(|label| format!("{label:?}")),
            element.id.as_ref().map(|id| format!("#{id}")),
            element.value.as_ref().map(|value| format!("={value}")),
            flag(!element.enabled, "disabled"),
            flag(element.selected == Some(true), "selected"),
            flag(element.modal, "modal"),
            flag(element.unread, "unread"),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        format!(
            "{}{}",
            "  ".repeat(tree.ancestors(id).filter(|it| says(&tree[*it])).count() - 1),
            words.join(" ")
        )
    };
    tree.iter().filter(|(_, element)| says(element)).skip(2).map(line).collect()
}

#[tokio::test]
async fn markup_reads_as_ios_would_describe_it() {
    let rig = Rig::with_body("<main></main>").await;
    let cases: &[(&str, &[&str])] = &[
        ("<div><div>Count: <!---->1 <b>of</b> 2</div></div>", &[r#"StaticText "Count: 1 of 2""#]),
        ("<p>See <a href=/>terms</a></p>", &[r#"StaticText "See terms""#, r#"  Link "terms""#]),
        ("<div>loose<h2>Title</h2></div>", &[r#"StaticText "loose""#, r#"Heading "Title""#]),
        ("<div tabindex=0 data-testid=buy><div>Buy</div><div>$4</div></div>", &[r#"GenericElement "Buy, $4" #buy"#, r#"  StaticText "Buy""#, r#"  StaticText "$4""#]),
        ("<div tabindex=0><button>Inner</button></div>", &["GenericElement", r#"  Button "Inner""#]),
        ("<button aria-label=Close disabled>×</button>", &[r#"Button "Close" disabled"#, r#"  StaticText "×""#]),
        ("<button style='height: 20px'></button>", &["Button"]),
        ("<div role=tab aria-selected=true>Home</div>", &[r#"RadioButton "Home" selected"#]),
        (
            "<div data-testid=wifi><div style='position: absolute; width: 9px; height: 9px'></div>
             <input role=switch type=checkbox checked style='position: relative; opacity: 0'></div>",
            &["CheckBox #wifi =1"],
        ),
        ("<input type=password value=secret title=PIN>", &[r#"SecureTextField "PIN" =••••••"#]),
        ("<label for=a hidden>First</label><input id=a><label for=a hidden>Second</label>", &[r#"TextField "First" #a"#]),
        (
            "<label for=a hidden>Outer</label><input id=a>
             <div><template shadowrootmode=open><label for=a hidden>Inner</label><input id=a></template></div>",
            &[r#"TextField "Outer" #a"#, r#"TextField "Inner" #a"#],
        ),
        ("<label for=a></label><input id=a><label for=a hidden>Second</label>", &[r#"TextField "Second" #a"#]),
        (
            "<label><div><i hidden>Required</i>Plan <select><option>Free<option>Pro</select></div></label>",
            &[r#"StaticText "Plan""#, r#"PopUpButton "Plan" =Free"#],
        ),
        (
            "<div><template shadowrootmode=open><label for=a><slot></slot></label><input id=a></template>Slotted</div>",
            &[r#"StaticText "Slotted""#, r#"TextField "Slotted" #a"#],
        ),
        ("<label>Size <select><option>S<option>M</select></label>", &[r#"StaticText "Size""#, r#"  PopUpButton "Size" =S"#]),
        ("<p aria-hidden=true>Drawn", &[r#"StaticText "Drawn""#]),
        ("<svg><text y=20>Chart</text></svg>", &[r#"StaticText "Chart""#]),
        ("<canvas></canvas>", &["Image unread"]),
        ("<button><span>&#xe88a;</span> Home</button>", &[r#"Button "Home""#]),
        ("<label><input type=checkbox checked hidden><i></i>Gift</label>", &[r#"CheckBox "Gift" =1"#]),
        ("<label><input type=radio style='position: absolute; clip: rect(0 0 0 0)'>Post</label>", &[r#"RadioButton "Post" =0"#]),
        ("<div role=checkbox aria-checked=mixed>All</div>", &[r#"CheckBox "All""#]),
        ("<input style='-webkit-text-security: disc' value=abc title=PIN>", &[r#"SecureTextField "PIN" =•••"#]),
        ("<select><option>A<option selected>B</select>", &["PopUpButton =B"]),
        ("<p hidden>a<p inert>c<p style='opacity: 0'>d<p style='visibility: hidden'>e", &[]),
        ("<div style='height: 0; overflow: hidden'><button>Folded</button></div>", &[]),
        ("<div style='height: 20px; overflow: auto'><p>1<p>2</div>", &["ScrollArea", r#"  StaticText "1""#, r#"  StaticText "2""#]),
        ("<div><template shadowrootmode=open><button><slot></slot></button></template>Slotted</div>", &[r#"Button "Slotted""#]),
        ("<div role=dialog aria-modal=true><p>Sure?</div>", &["Group modal", r#"  StaticText "Sure?""#]),
    ];
    for (markup, expected) in cases {
        let markup_json = serde_json::json!(markup);
        rig.evaluate(&format!("document.querySelector('main').setHTMLUnsafe({markup_json})")).await;
        assert_eq!(outline(&rig.tree().await), *expected, "{markup}");
    }
    rig.evaluate("say('cut 👩'.slice(0, 5))").await;
    assert_eq!(rig.out().await, "cut \u{fffd}");
    rig.close().await;
}

#[tokio::test]
async fn layers_follow_paint_order_and_frames_are_entered() {
    let rig = Rig::with_body(
        r#"<div style="position: fixed; inset: 0 0 auto; height: 30px; z-index: 2" aria-hidden=true></div>
        <button style="position: absolute; top: 0; z-index: 3">over</button>
        <button style="position: absolute; top: 0; z-index: 1">under</button>
        <p style="position: absolute; top: 0; z-index: 9; pointer-events: none">toast</p>
        <iframe style="margin: 200px 40px" srcdoc="<button onclick='parent.eval(`say(1)`)'>inner</button>"></iframe>"#,
    )
    .await;
    // Layers are numbered afresh when the frame's content arrives.
    rig.evaluate("new Promise((done) => document.readyState === 'complete' ? done() : onload = () => done())").await;
    let tree = rig.tree().await;
    let (_, backdrop) = tree.iter().find(|(_, element)| element.role == Role::Group).unwrap();
    assert!(rig.element("under").await.layer < backdrop.layer);
    assert!(backdrop.layer < rig.element("over").await.layer);
    assert!(backdrop.obstructs && !rig.element("toast").await.obstructs);

    rig.tap("inner").await;
    assert_eq!(rig.out().await, "1");
    rig.close().await;
}

#[tokio::test]
async fn a_handle_lasts_as_long_as_its_element_and_limits_hold() {
    let rig = Rig::with_body("").await;
    let handle = rig.element("out").await.handle;
    rig.evaluate("say('changed'); document.body.prepend('new')").await;
    assert_eq!(rig.element("out").await.handle, handle);
    rig.device.apps().unwrap().reload().await.unwrap();
    assert!(rig.tree().await.iter().all(|(_, element)| element.handle != handle));

    let read = async || rig.device.accessibility().unwrap().tree().await.unwrap_err();
    rig.evaluate(
        "for (let at = document.body, n = 0; n < 600; n++) {
            at = at.appendChild(document.createElement('div'));
            at.dataset.testid = n; at.style.height = '9px';
        }",
    )
    .await;
    assert_eq!(read().await.code, ErrorCode::Invalid);
    rig.evaluate("document.body.replaceChildren()").await;
    assert!(read().await.message.contains("unavailable"));
    rig.close().await;
}
