# Starts the app afresh in Expo Go, where `launchApp` would open only Expo Go's own first screen.
appId: ${EXPO_GO}
name: Open in Expo Go
---
- stopApp
- openLink: ${LINK}
- extendedWaitUntil:
    visible: "Count: 0|Open|Continue"
    timeout: 300000
# iOS may ask before it follows the link.
- runFlow:
    when: { platform: iOS, visible: Open }
    commands:
      - tapOn: Open
# The first time, Expo Go introduces its developer menu, and then shows that.
- runFlow:
    when: { platform: Android, visible: Continue }
    commands:
      - tapOn: Continue
      - runFlow:
          when: { notVisible: { id: increment } }
          commands:
            - back
- extendedWaitUntil:
    visible: "Count: 0"
    timeout: 300000
