appId: com.example.expodemo
---
- tapOn: Your name
- inputText: ${WHO}?
- eraseText: 1
- pressKey: Enter
- assertVisible: Hello, ${WHO}!
- hideKeyboard
