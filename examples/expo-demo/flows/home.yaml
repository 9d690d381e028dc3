appId: com.example.expodemo
name: Home
tags: [smoke]
env:
  NAME: ${NAME || "Grüße 你好"}
---
- launchApp:
    clearState: true
- assertVisible: "Count: 0"
- repeat:
    times: 2
    commands:
      - tapOn: "+"
- doubleTapOn:
    id: increment
- copyTextFrom:
    id: count
- assertTrue: '${maestro.copiedText == "Count: 4"}'
- runFlow:
    file: subflows/greet.yaml
    env:
      WHO: ${NAME}
- tapOn:
    id: notifications
- assertVisible:
    id: notifications
    checked: true
- tapOn: About
- assertVisible: A small .* app
- tapOn: Close
- assertNotVisible: A small Expo app
- scrollUntilVisible:
    element: Row 25
- assertNotVisible:
    id: count
