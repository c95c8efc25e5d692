"""The English and Korean phrases that the rules look for. Arrow and Python read them alike, in lower-case text."""

from typing import NamedTuple


def _any_of(english: str, korean: str) -> str:
    """White space divides the patterns, and `_` stands for a space. Korean joins its words, so it needs no edges."""
    pattern = rf"\b(?:{'|'.join(english.split())})\b|{'|'.join(korean.split())}"
    return pattern.replace("_", " ")


class Trade(NamedTuple):
    pitch: str  # Mostly the trade itself uses these words.
    subject: str  # Anyone who writes about it uses these.


ADULT = Trade(
    pitch=_any_of(
        """porno? porn_(?:videos?|movies?|tube|pics) porn_?stars? xxx_(?:videos?|movies?|pics) hentai milfs?
        blow_?jobs? handjobs? gangbangs? cumshots? creampies? deepthroat threesomes? pussy pussies tits boobs cocks
        sluts? slutty horny busty fucked cam_?girls? sex_(?:videos?|cams?|chat|tapes?|dating|pics) nudes
        nude_(?:pics|photos|girls) naked_(?:girls|women) escort_(?:girls?|services?|agency) call_girls?
        onlyfans_leaks? local_hookups?""",
        """(?:한국|일본|무료|국산)_?야동 야동_?(?:사이트|보기|추천) 야설_?(?:사이트|모음) 노모자이크 추천_?품번 섹파
        폰섹 폰팅 몸캠 콜걸 출장_?(?:안마|마사지|샵|아가씨|만남) 조건_?만남 애인_?대행 페이만남
        성인_?(?:방송|채팅|사이트|용품|만화) 오피스?걸 오피사이트 키스방 립카페 휴게텔 풀싸롱 룸[싸살]롱 텐프로 쩜오
        셔츠룸 하이퍼블릭 호빠 노래빠 레깅스룸 가라오케 거유녀 은꼴 유흥_?(?:사이트|알바)""",
    ),
    subject=_any_of(
        "sex xxx sexy nude naked anal erotic escorts? fuck(?:s|ing)? cock dick ass hardcore fetish hookups? webcams?",
        "야동 섹스 섹시 포르노 누드 유흥 아가씨 초이스 글래머",
    ),
)

GAMBLING = Trade(
    pitch=_any_of(
        """free_spins no_deposit (?:welcome|deposit|casino|sign.?up|reload)_bonus(?:es)? wagering_requirements?
        free_bets? real_money online_(?:casinos?|slots?|pokies|poker|roulette|blackjack)
        casino_(?:online|games?|sites?) slot_(?:games?|online|gacor) (?:video|free)_slots live_dealers? paylines?
        progressive_jackpots? betting_sites? (?:best|top|live|mobile)_casinos? situs judi togel maxwin""",
        """(?:카지노|바카라|토토|슬롯|[배베]팅|홀덤|파워볼)_?(?:사이트|싸이트|추천|커뮤니티|보너스|게임|픽)
        (?:온라인|라이브|우리)_?(?:카지노|바카라|슬롯) 먹튀_?(?:검증|사이트|보증|없는|신고) (?:안전|메이저)_?놀이터
        메이저_?사이트 꽁머니 [첫매]충(?:전)?_?(?:보너스|이벤트|[0-9]) 가입_?(?:코드|머니) 보증_?업체 프리_?스핀
        릴게임 사설_?경마""",
    ),
    subject=_any_of(
        """casinos? slots jackpots? roulette blackjack baccarat poker betting bets? wagers? sportsbooks?
        bonus(?:es)? gambling""",
        "카지노 바카라 토토 슬롯 [배베]팅 먹튀 잭팟 룰렛 블랙잭 홀덤 파워볼 환전 롤링",
    ),
)

# Courts, doctors, reporters and analysts use these when they write about either trade.
SERIOUS = _any_of(
    """courts? judges? jury defendants? plaintiffs? appell\\w+ prosecut\\w+ convict\\w+ sentenced pleaded guilty
    accused alleg\\w+ arrested police offen[cs]es? statut\\w+ subsection legislat\\w+ lawmakers unlawful victims?
    lawsuits? regulators? fined ruled ruling testi(?:fied|mony) consent harass\\w+ abuse patients? symptoms?
    diagnos\\w+ infections? clinic\\w* doctors? therap\\w+ treatment disorders? addiction researchers study studies
    participants condoms? hiv revenues? earnings shareholders? investors? fiscal ebitda analysts? said""",
    """피고 원고 법원 판결 선고 재판 검찰 경찰 혐의 기소 구속 입건 적발 단속 처벌 징역 벌금 위반 범죄 범행 피해자
    피의자 변호 법률 형법 불법 환자 증상 진단 치료 감염 질환 전문의 중독 예방 연구 매출 영업이익 주가 공시 규제 밝혔
    말했""",
)

ERROR = _any_of(
    r"""(?:page|file|article|content|document|resource|url)_(?:was_)?not_found
    (?:error|http)_(?:40[0-9]|410|50[0-9])
    (?:40[0-9]|410|50[0-9])\W{1,3}(?:error|not_found|forbidden|bad_gateway|internal|service)
    (?:page|url|article|content|file)_(?:that_)?you(?:_are|['’]re|_were|_have)?_(?:looking_for|requested|asked_for|trying_to)
    (?:this|that|the|requested)_(?:page|url)_(?:could_not|couldn.{1,2}t|cannot|can.{1,2}t)_be_(?:found|displayed|loaded)
    (?:this|that|the|requested)_page_(?:does_not_exist|doesn.{1,2}t_exist|no_longer_exists|is_(?:no_longer_|not_|un)available)
    (?:can.{1,2}t|cannot|couldn.{1,2}t|could_not|unable_to)_find_(?:the|that|this)_page nothing_was_found_at_this
    internal_server_error service_(?:temporarily_)?unavailable
    you_do(?:_not|n.{1,2}t)_have_permission_to_(?:access|view) verify_(?:that_)?you_are_(?:a_)?human
    checking_your_browser unusual_(?:traffic|activity)_from_your
    (?:site|website)_is_(?:currently_|temporarily_)?(?:down_for|under(?:going)?)_(?:scheduled_)?(?:maintenance|construction)
    this_domain_(?:name_)?(?:is|may_be)_for_sale this_account_has_been_suspended
    your_session_has_(?:expired|timed_out)""",
    """(?:페이지|게시물|게시글|기사)[를을]_?찾을_?수_?없
    (?:존재하지_?않는|삭제된|없는)_?(?:페이지|게시물|게시글|기사)(?:입니다|이거나)
    (?:페이지|게시물|게시글)[가이]_?(?:존재하지_?않|삭제되었) 요청하신_?페이지 잘못된_?(?:접근|경로)입니다
    접근_?권한이_?없습니다 (?:서비스|시스템|서버|홈페이지)_?점검_?중입니다 일시적인_?(?:오류|장애)가_?발생""",
)

# An error page in other words gives several of these signs, and an article seldom more than one.
MISSING = _any_of(
    r"""nothing_(?:to_see_)?here nothing_(?:was_)?found dead_end went_wrong 404
    (?:page|article|story|post|content|link|address|url|it)_(?:\S+_){0,7}(?:(?:re)?moved|deleted|renamed|expired|missing|gone|broken|unavailable)
    (?:page|article|story|post|content|link|address|url|it)_(?:\S+_){0,7}(?:retired|archived|taken_down|mistyped|out_of_date|vanished)
    (?:no_longer|not|\w+n['’]t)_(?:seem_to_)?(?:exists?|available|here|be_found|find|locate)
    (?:broken|outdated|dead|old)_(?:link|bookmark)
    technical_(?:difficulties|problems?)
    (?:unexpected|an)_error_(?:has_)?occurred (?:for|scheduled|some)_maintenance
    access_(?:is_)?denied too_many_requests""",
    """(?:페이지|게시물|게시글|글|기사|주소|링크|콘텐츠|경로)[^.\\n]{0,30}(?:삭제|변경|이동|만료|잘못|비공개|존재하지|사라|없[습어는])
    찾을_?수_?없 찾지_?못했 (?:오류|에러|문제|장애)가_?발생
    점검(?:을|이|으로)?_?(?:중|진행|인해) 접속이_?(?:원활하지|지연|차단)""",
)
ERROR_SIGNS = (
    _any_of(
        r"wh?oops oops uh.oh sorry apologi[sz]e apologies unfortunately inconvenience bear_with_us your_patience",
        "죄송 불편을_?(?:드|끼) 양해 앗[!,] 이런[!,]",
    ),
    _any_of(
        r"""home_?page (?:front|main|previous|start)_page (?:go|head|going)_(?:back|home) back_(?:to_)?home
        search_(?:box|bar|form) (?:try|use)_(?:a_|the_|our_|using_the_)?search(?:ing)? site_?map""",
        "(?:홈|메인|첫|이전)_?(?:페이지|화면)?으?로 검색(?:창|을_?이용|_?기능)",
    ),
    _any_of(
        r"""try_again check_back (?:refresh|reload)(?:ing)?_(?:the|this|your) back_(?:online|shortly|soon)
        check_(?:that_)?the_(?:web_)?(?:url|address|spelling|link)""",
        r"다시_?(?:한_?번_?)?(?:시도|확인|접속|이용) 새로_?고침 (?:주소|url)[^.\n]{0,15}확인",
    ),
    _any_of(
        r"""you(?:['’]re|_are|_were)_(?:after|looking_for|seeking|trying_to)
        you_(?:followed|clicked|typed|entered|requested|wanted|tried_to)""",
        "(?:요청|입력)하신 찾으시는 찾고_?계신 (?:방문|접속)하시려",
    ),
)

# Whoever writes about error pages and paywalls uses these.
COMMENTARY = _any_of(
    """visitors users customers consumers publishers webmasters crawlers seo google paywalls? means status_code
    said regulators? courts? researchers""",
    "방문자 이용자[들는가] 소비자 언론사 검색_?엔진 페이월 상태_?코드 뜻[이한입] 의미[한합] 밝혔 말했 따르면 법원",
)

PAYWALL = _any_of(
    r"""(?:subscribe|register|(?:sign|log)_?(?:in|up))_(?:now_|today_|here_)?to_(?:continue_reading|keep_reading|carry_on_reading)
    (?:subscribe|register|(?:sign|log)_?(?:in|up))_(?:now_|today_|here_)?to_(?:read|view|unlock|access)_(?:the|this)
    to_(?:continue|keep)_reading,?_(?:this_\w+,?_)?(?:please_)?(?:subscribe|register|log|sign|you)
    (?:article|story|content|post)_is_(?:\w+_){0,3}(?:for|to)_(?:\w+_){0,2}(?:subscribers|members)
    already_a_subscriber you(?:_have|['’]ve)_(?:reached|used|read)_(?:your|all)_(?:\w+_){0,4}(?:limit|articles)
    already_(?:a_(?:\w+_)?member|subscribed|have_a_subscription)\?\s+(?:please_)?(?:log|sign)_?in
    (?:subscribe|subscription|member(?:ship)?|upgrade|trial|account|(?:log|sign)_?in)_(?:\w+_){0,5}to_(?:(?:continue|keep|finish)_reading|read_(?:on|the_(?:rest|full|whole)))
    (?:unlock|(?:continue|keep)_reading)_(?:(?:this|the_full|the_rest_of_this)_(?:article|story|post)_)?(?:with|by|for)_(?:\S+_){0,3}(?:subscri\w+|trial|pass|membership)
    unlock_(?:this|the_full|the_rest_of_th\w+)_(?:article|story|post|report)
    (?:this_is_an?|you_are_reading_an?)_(?:premium|(?:subscriber|member)s?.only)_(?:article|story|post)
    (?:you_have_no|run_out_of|your_last)_free_(?:articles?|stories)
    you_(?:must|need_to)_(?:be_(?:logged_in|signed_in|a_\w+)|subscribe|log_in|sign_in)_to_(?:read|view|see)""",
    """(?:유료_?회원|구독자|회원)_?전용_?(?:기사|콘텐츠|컨텐츠)
    (?:로그인|구독|결제|가입)(?:_?후|하시면|하고|하셔야)_?(?:기사_?)?(?:전문|전체|계속|나머지)
    유료_?(?:기사|콘텐츠)입니다 이미_?구독_?중이[시신] (?:로그인|구독)_?후_?(?:이용|열람|보실|읽으실)
    (?:회원|구독자|멤버십)(?:님|분들?)?(?:에게|께)?만_?(?:[^_]+_)?(?:(?:보|읽으|열람하)실_?수|(?:공개|제공)(?:됩니다|되는_?(?:기사|콘텐츠)))
    (?:멤버십|프리미엄)_?(?:전용_?)?(?:기사|콘텐츠)입니다
    무료[^.\\n]{0,20}(?:기사|열람)[^.\\n]{0,15}(?:모두|소진)[^.\\n]{0,8}[셨었]습니다
    (?:전문|나머지|계속|이어서)[^.\\n]{0,12}(?:보|읽으)시?려면[^.\\n]{0,12}(?:로그인|구독|결제|가입|이용권)""",
)
