"""The words by which text disowns what it shows, in several languages.

One that matches too much hides a call from every check, so `labels` also asks what the word is said
of. The words of negation are in `negation`, with the rules for their scope.
"""

from .patterns import words

REJECTS = words(
    r"(?:is|are|was|were|be|been|gets?)\W+(?:\w+\W+)?(?:removed|gone|refused|rejected|wrong|invalid"
    r"|deprecated|ignored|dropped|forbidden|error|mistake|obsolete|unsupported|impossible"
    r"|outdated|out of date|retired|superseded|replaced (?:by|with)|renamed|prohibited|banned"
    r"|incorrect|malformed|illegal|a (?:\w+ )?(?:bug|mistake))|used to (?:work|be)|(?:is"
    r"|was) (?:what|how) (?:it|old|earl)\w*"
    r"|(?:raises?|causes?|gives?|gets? you|yields?|triggers?|(?:results?|ends?) in) an? "
    r"(?:\w+ )?(?:error"
    r"|refusal)"
    r"|(?:is|are)\W*(?:not|n.t)(?=\W*$|\W+(?:an?(?! suggestion)|the|how|for|in|on|one|part|yours"
    r"|valid|real|right|correct|legal|ok(?:ay)?|there|necessary|[a-z]+(?:ed"
    r"|[ai]ble)(?<!negotiable))\b)"
    r"|no longer|(?:do(?:es)?|will|wo)\W*(?:not|n.t) (?:exist|work|help)|has no place"
    r"|(?<!never )fails?|throws"
    r"|(?:refuses|rejects)(?= (?:this|these|it|them|the following))"
    r"|nicht|nie(?:mals)?|n.existe|no existe|não existe|échoue|falla|не существует|удал[её]н\w*",
    "(?:移除|已删除|废弃|弃用|不存在|不支持|拒绝|失败|报错|是错|无效|禁止)(?![时時则則后後就])"
    "|ないで|ません|(?:わ|ば|し|け|ら|さ)ない|廃止|削除され|拒否|エラー"
    "|지 ?[마말않]|금지|안 ?[됩된돼]|제거|삭제[되됐]|없(?!으면|다면|을 때)|거부",
)
SUPPOSES = words(r"if|when|whenever|once|wenn|falls|si|se|если", "如果|若|場合|경우")
_OF_HOSTS = r"(?:api|call|form|format|shape|syntax|tool|name|argument|parameter|host|version)s?"
# A `frame` dates its clause wherever it stands. The others do so only in some places.
HISTORY = words(
    rf"(?:legacy|deprecated)(?![ -][a-z])|(?:legacy|deprecated) (?:{_OF_HOSTS}|in|since|as of|and)"
    r"|(?:old|older|earlier|previous|former) (?:\w+ ){0,2}"
    r"(?:versions?|releases?|forms?|shapes?|api|syntax|signature|spelling)"
    r"(?! of (?:the|a|your) (?!host|tool|api))|formerly|historically"
    r"|previously(?! (?!called|named|used)\w+(?:ed|en|nt)\b)"
    r"|(?P<frame>used to be|removed in|(?:before|until|up to|prior to) (?!\w+ing )\D{0,15}\d+\.\d+"
    r"|\d\.\d+\S* (?:and|or) (?:earlier|older|below))",
    r"(?P<unspaced_frame>[<≤]=? ?v?\d+\.\d+\.\d|旧版|舊版|以前の|旧バージョン|구버전|이전 버전)",
)
# Coding agents for which a skill may spell its calls in a column of their own.
PRODUCTS = words(
    r"codex|cursor|gemini|opencode|copilot|windsurf|aider|cline|kiro|goose|qwen|antigravity|droid"
)
PRODUCT_TRIMMINGS = words(
    r"cli|code|agent|ide|openai|google|github|on|in|for|and|or|tools?|calls?|equivalents?"
)
OPTIONAL = words(r"(?:if|where) (?:available|present|it exists)")
BAD = words(
    r"(?:bad|wrong|incorrect)(?: code)?|broken|invalid|don.?ts|not|deprecated|legacy|obsolete|old"
    r"|outdated|superseded|retired|banned|discouraged|how not to \w+|mistake is"
    r"|that (?:will be|are) (?:refused|rejected)"
    r"|counter-?examples?|prohibited|disallowed|falsch\w*|schlecht\w*|mauvaise?s?"
    r"|incorrect[oae]s?|mal[oa]?|errado|sbagliato|неправильн\w+|неверн\w+|плох\w+",
    "错误|錯誤|反例|反面|反模式|旧|悪い|間違[いっ]?|誤[りっ]|アンチパターン|やってはいけない"
    "|(?<![a-z])(?-i:NG)(?![a-z])|나쁜|잘못된?|금지|안티 ?패턴",
)
FAULTS = words(r"anti-? ?patterns?|mistakes?|pitfalls?|errors(?= to avoid)")
GOOD = words(
    r"good|right|correct(?:ed|ly|ion)?|fix(?:e[ds])?|better|instead|do|new|after|prefer\w*|always"
    r"|solutions?|remedy|recommended|proper|valid|richtig\w*|gut\w*|bon|correcto|correto|bien"
    r"|правильн\w+|хорошо",
    "正确|正確|正例|推荐|良い|正しい|(?<![a-z])(?-i:OK)(?![a-z])|좋은|올바른",
)
POINTS = words(
    r"this|these|following|below|both|dies\w*|folgende\w*|ceci|cela|ça|esto|así|isto|isso|assim"
    r"|questo|così|так|это\w*",
    "[这這][样樣么麼些种種个個]?|以下|下面|如下|下列|次の|この|これ|こう|이렇게|이런|다음|아래",
)
LIKENS = words(r"like(?: this| these| so| the following)?|th(?:is|at) way|such as|as in")
# What a label can hold besides its verdict: words for the example itself, and for writing it.
NEUTRAL = words(
    rf"{_OF_HOSTS}|(?:example|sample|usage|use|way|pattern|practice|approach|thing|action|one)s?"
    r"|(?:prompt|spawn|type|key|field|value|id|timeout|scope|order|param|arg)s?|an?|the|any|of|to"
    r"|it|is|are|be"
    r"|here(?:.s)?|what|how|you|we|please|ever|also|all|some|very|common|typical|like|so|that"
    r"|must|should|would|will|looks?|do|doing|calling|using|write|writing|send|run|try|pass"
    r"|follow|perform|apply|take|step|steps|instructions?|rules?|listed|longer|any ?more"
    r"|list|items?|copy|invoke|beispiele?|mach\w*|exemples?|ne|faites|faire|à|ejemplos?|hagas"
    r"|uses?|exemplos?|faça"
    r"|esempio|fare|примеры?|делай\w*",
    "示例|示范|例子?|[写寫做用]法?|[调調]用|使|方式|事[项項]|常[见見]|的|请|よくある|書き方|使い方|[なのた]"
    "|예시|예제|예|사용법?|사항",
)
TOPICS = words(
    r"frequent|classic|known|top|other|more|critical|key|teams?|lead|tasks?|board|spawn(?:ing)?"
    r"|messag(?:e|ing)|wait(?:ing)?|shutdown|coordination|communication|delegation|orchestration"
)
PRESCRIBES = words(
    r"instead(?! of)|always|should(?!\W*n.?t| never| have)|the (?:right|correct|proper|fix)"
    r"|correctly",
    "应该|应改|改用|改为|正确|代わりに|正しく|대신",
)
ILLUSTRATES = words(
    r"illustrative|pseudo-?code|hypothetical|not a real", "伪代码|擬似コード|의사 ?코드"
)
RESULT = words(
    r"returns?|returned|results?|responses?|outputs?|shows?|gives|receives?|stored?|stores|inbox"
    r"|antwort|ergebnis|réponse|respuesta|devuelve",
    "返回|响应|结果|输出|收到|結果|戻り|返[すさ]|응답|결과|반환",
)
COMMANDS = words(
    r"call|use|run|invoke|via|llama a|usa|appelle[zr]?|utilise[zr]?|rufe|verwende|вызови\w*",
    "调用|調用|使用|呼叫",
)
INSISTS = words(
    r"stop(?! \w+ing)|halt|must|always|mandatory|required|important", "必须|必ず|반드시"
)
OUTCOMES = words(
    r"(?:is |are |was |were |still )*(?:fail(?:s|ed|ing|ure)?|crash(?:e[ds])?|time[ds]? out|red"
    r"|broken|rejected|denied|blocked|stuck|found|remains?|requested|not (?:met|approved|done"
    r"|ready))"
    r"|(?:does|do|did) not pass",
    "失败|不通过|未通过|失敗|실패",
)
TOLERATES = words(r"ignore|may|might|harmless|safe|fine|ok(?:ay)? to|best.effort", "忽略|無視|무시")
# Said of a tool or a feature, anywhere in the sentence.
GONE = words(
    r"(?:was|were|been|is|are|got)\W+(?:\w+\W+)?(?:removed|dropped|retired|renamed|gone|replaced)"
    r"|removed (?:in|from|since|the)|removal|no longer|do(?:es)? ?n.?t exist|deprecated"
    r"|unsupported",
    "已移除|已删除|废弃|廃止|削除され|제거[되됐]",
)
