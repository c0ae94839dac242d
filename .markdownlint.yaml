line-length: false
no-inline-html: false
commands-show-output: false
no-duplicate-heading: {siblings_only: true}
