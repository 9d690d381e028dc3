# Shows what a failure looks like: the nearest matches, the snapshot and the app's logs.
appId: com.example.expodemo
name: A misspelt label
---
- launchApp
- tapOn: Shop
- scrollUntilVisible:
    element: Sign in
- tapOn:
    id: password
- inputText: correct horse
- tapOn: Sign in
- extendedWaitUntil:
    visible: Delete acount
    timeout: 300
- tapOn: Delete account
