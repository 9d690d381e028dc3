appId: com.example.expodemo
name: An endless loop
timeout: 500
---
- repeat:
    commands:
      - sleep: 200
