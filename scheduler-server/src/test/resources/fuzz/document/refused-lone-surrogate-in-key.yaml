"a\ude00": 1
