version: 1
title: A Lead that greets its teammates and then ends its turn
role: lead
with: [greet-after-spawn, end-turn]
