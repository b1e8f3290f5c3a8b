apiVersion: 1
providers:
  - name: Jurybox
    folder: Jurybox
    type: file
    options: {path: /etc/jurybox/dashboards}
