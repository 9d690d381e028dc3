appId: com.example.expodemo
name: Shop
tags: [shop]
onFlowStart:
  - launchApp
  - tapOn: Shop
---
- tapOn:
    text: Delete
    index: 1
- assertNotVisible: Bread
- assertVisible:
    text: Coffee
    below: Apples
- tapOn: Buy now
- assertVisible: "Orders: 1"
- tapOn: Save for later
- assertVisible: "Saved: 1"
- retry:
    maxRetries: 2
    commands:
      - tapOn: Check stock
      - extendedWaitUntil:
          notVisible: "Stock: unknown"
          timeout: 10000
- scrollUntilVisible:
    element: Sign in
- tapOn:
    id: password
- inputText: ${PASSWORD || "correct horse"}
- hideKeyboard
- assertVisible:
    id: delete-account
    enabled: false
