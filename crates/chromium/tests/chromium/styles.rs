use crate::rig::Rig;

const PAGE: &str = r#"<style id=own>p { color: black } @media all { p { top: 0 } }</style><div></div>
    <script>
      const { sheet } = own, [rule, media] = sheet.cssRules, kept = rule.style;
      const built = new CSSStyleSheet;
      const shadow = document.querySelector("div").attachShadow({ mode: "open" });
    </script>"#;

#[tokio::test]
async fn every_change_to_a_style_sheet_is_a_new_revision_and_a_redraw() {
    let rig = Rig::with_body(PAGE).await;
    let activity = rig.device.activity().unwrap();
    let revision = async || activity.revision().await.unwrap().unwrap();
    for change in [
        "sheet.insertRule('p { display: none }')",
        "sheet.deleteRule(0)",
        "sheet.addRule('p', 'margin: 1px')",
        "media.insertRule('p { margin: 2px }')",
        "media.media.mediaText = 'print'",
        "kept.color = 'red'",
        "rule.style.setProperty('color', 'blue')",
        "rule.style = 'color: green'",
        "rule.styleMap.set('color', 'gray')",
        "rule.selectorText = 'div'",
        "sheet.disabled = true",
        "own.disabled = false",
        "sheet.media.appendMedium('print')",
        "document.adoptedStyleSheets.push(built)",
        "built.replaceSync('p { margin: 3px }')",
        "built.replace('p { margin: 4px }').then(() => {})",
        "document.adoptedStyleSheets = []",
        "shadow.adoptedStyleSheets.push(built)",
        "own.textContent = 'p { margin: 5px }'",
    ] {
        activity.mark().await.unwrap();
        let before = revision().await;
        assert_eq!((revision().await, activity.has_redrawn().await), (before, Ok(false)));
        rig.evaluate(change).await;
        assert_ne!(revision().await, before, "{change}");
        assert_eq!(activity.has_redrawn().await, Ok(true), "{change}");
    }
    rig.close().await;
}

#[tokio::test]
async fn reading_a_rule_or_adding_an_unused_one_redraws_nothing() {
    let rig = Rig::with_body(PAGE).await;
    let activity = rig.device.activity().unwrap();
    activity.mark().await.unwrap();
    rig.evaluate("media.cssRules[0].style.top; sheet.insertRule('.unused { top: 0 }')").await;
    assert_eq!(activity.has_redrawn().await, Ok(false));
    rig.close().await;
}
