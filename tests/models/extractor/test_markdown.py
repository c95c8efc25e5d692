import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.page_kit import markdown_of

INLINE = {
    "10<sup>−4</sup> M": "10^−4 M",
    "<b>10</b><sup><i>9</i></sup>/L": "10^9/L",
    "10<sup>6</sup>/100 mL": "10^6/100 mL",
    "10<sup>-</sup><sup>3</sup>": "10^-3",
    "5 x 10 <sup>9</sup>/L": "5 x 10 ^9/L",
    "<span style='top:40px'>12</span><span style='top:60px'>34</span>": "12 34",
    "<span style='vertical-align:1px'>Read this</span>": "Read this",
    "7<span style='font-size:70%;vertical-align:top'>3</span>/8%": "7 3/8%",
    "<style>p{} .s4 {vertical-align:super} .x{display:none}</style>10<i class=s4>8</i><b class=x>7</b>": "10^8",
    "<style>@media print{ p{} .x{display:none} }</style>10<span class=x> mg</span>": "10 mg",
    "<p><em class=num>2</em>500mg": "2 500mg",
    "<div hidden='hidden'/>rule 4<i class=material-icons>open_in_new</i>": "rule 4",
    "<div style='font-size:0;height:0'>spam</div><div style='font-size:0'>text</div>": "text",
    "is <img src=a.png class=latex alt='r^2+1'>.": "is $r^2+1$.",
    "50 <img src=mgr.gif alt='{micro}'>g, <img alt=≥>20<img alt='Mu Photo'>": "50 μg, ≥20",
    "<u>&gt;</u>10 kg, 5 <u>+</u> 2, <u>1</u> at 37<sup>o</sup>C": "≥10 kg, 5 ± 2, 1 at 37°C",
    "<div style='display:flex'>Fees of <span>10</span><span>20</span></div>": "Fees of 10 20",
    "10<sup>3</sup>5": "10^(3)5",
    "kg/m<sup>2</sup> of Ca<sup>2+</sup>": "kg/m^2 of Ca^2+",
    "(1+r)<sup>n-1</sup>": "(1+r)^(n-1)",
    "e<sup>x<sup>2</sup></sup>": "e^(x^2)",
    "10<font style='VERTICAL-ALIGN: super'>5</font>": "10^5",
    "10<span style='position:relative;top:-3.5pt'>5</span>": "10^5",
    "10<span class=superscript>5</span>": "10^5",
    "10<span class=c7>5</span>": "10 5",
    "201<span class=ls1>8</span>, 10<span class='ls2 wsa'>0</span>0 mg": "2018, 1000 mg",
    "<span class=GramE>1</span>5 mg": "15 mg",
    "<span class=body>The rate is <span class=c1>2</span><span class=c2>5</span>%</span>": "The rate is 25%",
    "in 2019<span class=s4>8</span> or 1,200<span class=s4>9</span>": "in 2019 8 or 1,200 9",
    "under rule 12<span class=note>3</span> or 14<span class='ls1 v1'>5</span>": "under rule 12 3 or 14 5",
    "<span class=c1>4</span><span class=c2>30 days</span>": "4 30 days",
    "$19<sup>99</sup>, <sup>£</sup>1,250<sup>.50</sup> or €5.<sup>00</sup>": "$19.99, £1,250.50 or €5.00",
    "$9<sup>95</sup>/month at $4<sup>15</sup>/<sub>16</sub>": "$9.95/month at $4 15/16",
    "a fine.<sup>11</sup> of $500<sup>12</sup> or $900<sup>13</sup>": "a fine.[^11] of $500[^12] or $900[^13]",
    "the 21<sup>st</sup> of Acme<sup>®</sup>": "the 21st of Acme®",
    "with <sup>99m</sup>Tc": "with ^(99m)Tc",
    "CO<sub>2</sub>, C<sub>max</sub>, log<sub>2</sub>8, 101<sub>2</sub>": "CO2, C_max, log_(2)8, 101_2",
    "4<sup>3</sup>&frasl;<sub>8</sub>%": "4 3/8%",
    "4<small><sup>3</sup></small>/<small><sub>8</sub></small>%": "4 3/8%",
    "4<sup>3/8</sup>%": "4 3/8%",
    "in 2019.<sup>4</sup> Then": "in 2019.[^4] Then",
    "$900<a href=#n><sup>2</sup></a>": "$900[^2]",
    "section 7.<a href=#n>3</a> Next": "section 7.[^3] Next",
    "1,204<sup>(1)</sup>": "1,204[^1]",
    "patients<sup>3,4</sup>": "patients[^3,4]",
    "rate<sup><a href=#n>[2]</a></sup>": "rate[2]",
    "<s>30</s>90 days": "90 days",
    "<strike>may </strike>must": "must",
    "<span style='text-decoration: underline line-through'>5</span><u>7</u>": "7",
    "<S> High <C> 0.8993": "High 0.8993",
    "<b hidden>1</b>5 <i class='icon visually-hidden'>new</i>mg": "5 mg",
    "5<span style='position:absolute;left:-9999px'>0</span> mg": "5 mg",
    "<span class='hidden md:inline'>wide</span><span class='md:hidden'>narrow</span>": "wide",
    "<span class=no>4</span>30 days": "4 30 days",
    "<b>4.</b>5 mg": "4. 5 mg",
    "<span style='padding-right:1em'>(2)</span>The fee": "(2) The fee",
    "in <span style='color:red'>20</span><span style='color:blue'>24</span>": "in 2024",
    "1<img src=dot.png>2": "1 2",
    "50 <font face=Symbol>m</font>g": "50 μg",
    "<span style='font-family:&quot;Symbol&quot;'>³</span> 65": "≥ 65",
    "<ruby>善意<rp>(<rt>선의<rp>)</ruby>의": "善意의",
    "war\u200cfa\u200erin \u202a5\u202c, می\u200cروم": "warfarin 5, می\u200cروم",
    "<span class=amendmentDeletedText>500</span><span class=amendmentInsertedText>250</span> mg": "250 mg",
    "<span class=diff-removed>30</span>90 at <span class='price old-price'>$30</span>$25": "90 at $25",
    "<span class=list>$30</span><span class=offer>$25</span>": "$30 $25",
    "<span id=Gene_deletion>Gene deletion</span><div class=ad-removed>stays</div>": "Gene deletion\nstays",
    "<app-page class=banner-removed>all</app-page>": "all",
    "10<span class=ltx_sup>9</span> of C<span class=html-sub>max</span>": "10^9 of C_max",
    "$19<span class=price-cents>99</span>": "$19.99",
    "5<span class=numerator>3</span><span class=denominator>4</span>%": "5 3/4%",
    "<span class=num>1</span><span class=sr-only>/</span><span class=den>2</span>": "1/2",
    "<span class=num>3</span>⁄<span class=den>8</span>": "3⁄8",
    "£18,500.<a href=https://a.example/case#n>12</a> See": "£18,500.[^12] See",
    "40<a href=#r5>5</a>,<a href=#r6>6</a> mg": "40[^5],[^6] mg",
    "in 2019<a href=/x>4 ways</a>, <a href=/p>14</a>21 days": "in 2019 4 ways, 14 21 days",
    "20<span role=tooltip>30</span> or 50<span class=tooltiptext>100</span> days": "20 or 50 days",
    "5<span style='opacity:0'>9</span>, 3<span style='color:transparent'>7</span>": "5 9, 3 7",
    "6<span class=ng-hide>1</span>, 2<span class=invisible>2</span><object>No PDF</object>": "6, 2",
    "<font face=Wingdings>þ</font> Yes <span style=\"font-family:'Wingdings'\">¨</span> No": "☑ Yes ☐ No",
    "<style>@import url(a); /* {} */ .a, i.b {text-decoration:line-through}</style><i class=b>5</i>2": "2",
    "<style>@media print{p{}} .up{vertical-align:super}</style>10<i class=up>8</i>": "10^8",
    "<style>.done .text{text-decoration:line-through}</style><i class=text>5</i> <i class=done>6</i>": "5 6",
    "<span class=wb-invisible>Marginal note:</span>Fees of <span class=only-m>Sum</span>72": "Fees of 72",
}
OVER = "<span style='display:block;border-bottom:1px solid'>{}</span><span style='display:block'>{}</span>"
STACKED = f"<span style='display:inline-block'>{OVER}</span>"
RULED_ROWS = "<table><tr><td style='border-bottom:1px solid'>{}<tr><td>{}</table>"
FRACTIONS = {
    f"Take 1{STACKED.format(1, 2)} tablets": "Take 1 1/2 tablets",
    f"is {STACKED.format('140 − age', '72 × Cr')}.": "is (140 − age)/(72 × Cr).",
    STACKED.format("/s/ Ann Lee", "Director"): "/s/ Ann Lee Director",
    "5<span class=frac><sup>3</sup><sub>8</sub></span>%": "5 3/8%",
    "<span class=frac><span>1</span><span class=sr-only>/</span><span class=den>4</span></span>": "1/4",
    "<span class=frac><sup>1</sup>⁄<sub>4</sub></span> cup": "1/4 cup",
    "<div class=fraction><div>weight</div><div>height<sup>2</sup> in m</div></div>": "weight/(height^2 in m)",
    RULED_ROWS.format("A × B", "365"): "(A × B)/365",
    "<table><tr><td>A + B<tr><td><hr><tr><td>C</table>": "(A + B)/C",
    RULED_ROWS.format("2024", "1,200"): "2024\n1,200",
    "<table><tr><td rowspan=2>Cl =<td>140 − age<td rowspan=2>× 0.85<tr><td>72</table>": "Cl = (140 − age)/72 × 0.85",
    "<table><tr><td><td>이자<tr><td>이율 =<td>────<tr><td><td>원금</table>": "이율 = 이자/원금",
    "<table><tr><td>A =<td>10<tr><td>B =<td>20</table>": "| A = | 10 |\n| --- | --- |\n| B = | 20 |",
}
FIELDS = {
    "Pay <input value='&lt;1,500'> in <input type=number value=30>days": "Pay <1,500 in 30 days",
    "Take <select><option>5</option><option selected>10<option>20</select> mg": "Take 10 mg",
    "<p><input type=radio> Yes <input type=radio checked><label>No</label>": "☐ Yes ☑ No",
    "<p><input type=checkbox checked><label>Annual report</label>": "☑ Annual report",
    "<table><tr><td>Rate<td><input readonly value='<4.5'></table>": "| Rate | <4.5 |",
    "<p><input type=checkbox> Article 1": "Article 1",
    "<p><input value=2024><p>Text": "Text",
    "Name <input value='Your name'> of <input readonly value=Acme>": "Name of Acme",
    "a <input type=hidden value=1><input type=password value=2>b": "a b",
    "a <input hidden value=3><input type=submit value=4>b": "a b",
}
CLAUSES = "<ol><li>Rent<ol><li><p>Due.<li hidden>Old.<li>Late.</ol><li>Term<ol><li>Ends.</ol></ol>"
COUNTERS = {
    f"<style>ol{{counter-reset:n}} li:before{{counter-increment:n;content:counters(n,'.') ' '}}</style>{CLAUSES}": (
        "1. Rent\n  1.1. Due.\n  1.2. Late.\n2. Term\n  2.1. Ends."
    ),
    "<style>li li::before{content:'(' counter(n,lower-alpha) ')\\a0'} li{counter-increment:n} ol{counter-reset:n}"
    f"li:before{{content:counter(n) '.'}}</style>{CLAUSES}": "1. Rent\n  (a) Due.\n  (b) Late.\n2. Term\n  (a) Ends.",
    "<style>body{counter-reset:a 6} h2{counter-increment:a;counter-reset:b} .c{counter-increment:b}"
    ".c:before{content:counter(a) '.' counter(b)} .plain.c:before{content:none}</style>"
    "<h2>Fees</h2><p class=c>30 days<h2>Tax</h2><p class=c>None<p class='c plain'>End": (
        "## Fees\n7.1 30 days\n## Tax\n8.1 None\nEnd"
    ),
    "<style>p{counter-increment:n} @media print{p:before{content:counter(n)}} p!:before{content:counter(n)}"
    "p:before{content:counter(unknown)}</style><p>Fees": "Fees",
    "<style>body{counter-reset:n} p:before{counter-increment:n;content:counter(n) '.'} .old{display:none}</style>"
    "<p>Rent<p style='display: none'>Gone</p><div hidden><p>Gone</div><div class=old><p></div><p>Term": (
        "1. Rent\n2. Term"
    ),
}
BILL = [
    "The tenant shall pay the rent within",
    "30 days of the date on which the",
    *["notice is served on him or her"] * 3,
]
SCHEDULE = "\n".join(f"{month} payment 100.00" for month in range(1, 7))
DOSES = "\n".join(f"{count} tablets are given each day to such a patient" for count in range(2, 8))
GUTTERS = {
    "<table><tr><td><pre>1\n2</pre><td><div><pre>a = 5\nb = 6</pre></div></table>": "a = 5\nb = 6",
    "<table><tr><td class=gutter><div>1</div><div>2</div><td>rate = 5</table>": "rate = 5",
    "<pre><span class=ln>9</span>30 days\n<span class=ln>10</span>or more</pre>": "30 days\nor more",
    "<p><span class=lineNumber>12</span> 500 dollars": "500 dollars",
    "<pre class=line-numbers>1 tablet</pre>": "1 tablet",
    "<table><tr><td class=line-number>12<td>Deduction</table>": "| 12 | Deduction |",
    "<pre>" + "\n".join(f"{number:4}  {line}" for number, line in enumerate(BILL, 8)): "\n".join(BILL),
    f"<pre>{SCHEDULE}": SCHEDULE,
    f"<pre>{DOSES}": DOSES,
    "<table><tr><td>10<br>20</td><td><pre>low\nhigh</pre></table>": "10\n20\nlow\nhigh",
}
FORMULAE = {
    "<math><mn>3</mn><mo>&InvisibleTimes;</mo><mn>4</mn></math>": r"$3\ 4$",
    "<math><mfrac><mn>140</mn><mn>72</mn></mfrac></math>": r"$\frac{140}{72}$",
    "<m:math><m:msqrt><m:mn>2</m:mn></m:msqrt><m:mo>&lt;</m:mo><m:mn>3</m:mn></m:math>": r"$\sqrt{2}<3$",
    "<math display=block><msub><mi>C</mi><mi>max</mi></msub></math>": r"$$C_{\mathrm{max}}$$",
    "<math><msup><mfenced><mn>1</mn><mn>2</mn></mfenced><mn>3</mn></msup></math>": "$(1, 2)^{3}$",
    "<span class=katex><math><semantics><mi>x</mi><annotation encoding='application/x-tex'>x^2</annotation></semantics>"
    "</math><span class=katex-html>x2</span></span>": "$x^2$",
    "<span id=MathJax-Element-1-Frame>12</span><script type='math/tex; mode=display'>1<2</script>": "$$1<2$$",
    "<span class=MathJax><nobr>Cr</nobr></span><script type=math/tex>C/r</script>": "$C/r$",
    "<div class=MathJax_Display><span class=MathJax_CHTML>x2</span></div> <script type=math/tex>x^2</script>": "$x^2$",
    "<mjx-container class=MathJax><math><mi>x</mi></math></mjx-container> is": "$x$ is",
    "<script type='math/mml'><math><mroot><mn>8</mn><mn>3</mn></mroot></math></script>": r"$\sqrt[3]{8}$",
}
BLOCKS = {
    "<h2>Dose<br>in adults</h2><ol><li><h3>First</h3>Text</ol>": "## Dose in adults\n### 1. First\nText",
    "<ol start=9><li>a<li hidden>b<li><li>c<li value=2>d<li>e</ol>": "9. a\n11. c\n2. d\n3. e",
    "<ol reversed><li>a<li>b</ol>": "2. a\n1. b",
    "<ol type=I start=4><li><ol style='list-style: lower-alpha inside'><li>x<li>y</ol></ol>": "IV. a. x\n  b. y",
    "<ol style='list-style-type:hangul'><li>하나<li>둘</ol>": "가. 하나\n나. 둘",
    "<ol class=clauses><li>(a) own</ol><ol><li>1. own<li>2.5 mg</ol>": "(a) own\n1. own\n2. 2.5 mg",
    "<table><tr><td>(a)<td>The fee.<tr><td>(b)<td>The tax.</table>": "(a) The fee.\n(b) The tax.",
    "<ol><li>a<li style='visibility:hidden'>b<li>c</ol>": "1. a\n3. c",
    "<h2>Dose <a class=headerlink href=#dose>¶</a></h2>": "## Dose",
    "<div role=row>Note <div role=cell>1</div><div role=cell>2</div></div>": "Note\n1\n2",
    "<h2><span class=label>PART III</span><span class=title>GENERAL</span></h2>": "## PART III GENERAL",
    "<h2><span class=initial>G</span>ENERAL</h2>": "## GENERAL",
    "<table><tr><td>(2)<td><p>Save:<table><tr><td>(a)<td>banks.</table></table>": "(2) Save:\n(a) banks.",
    "<div><p>Loss<p>(2)<p>Tax</div>": "Loss\n(2)\nTax",
    "<ul class=provisions><li>2. (1) In this Act<li>S. aureus</ul>": "2. (1) In this Act\n- S. aureus",
}
TABLES = {
    "<tr><td><ol start=3><li>Stop.<li><li>Wait<ol type=a><li>1 h</ol></ol><td>é<tr><td>B<td><ol><li>1. own<li>5 mg": [
        ["3. Stop. 5. Wait; a. 1 h", "é"],
        ["B", "1. own; 2. 5 mg"],
    ],
    "<tr><td>Base<td>$<tr><td>Award (of base)<td>%": [["Base", "$"], ["Award (of base)", "%"]],
    "<tr><th class=sr-only>Drug<th>Adult<th>Child<tr><td>A<td style='visibility:hidden'>0<td>5": [
        ["", "Adult", "Child"],
        ["A", "", "5"],
    ],
    "<thead><tr><th>Drug<th>mg<tfoot><tr><td>All<td>10<tbody><tr><td>A<td>10": [
        ["Drug", "mg"],
        ["A", "10"],
        ["All", "10"],
    ],
    "<tr><td>1<br>200<td><p>5</p><p>10</p><tr><td>a<br>b<td><b class=mobile-label>Paid</b><img alt=Yes>": [
        ["1; 200", "5; 10"],
        ["a b", "✓"],
    ],
    "<tr><th rowspan=2>Drug<th colspan=2>Dose<tr><th>Adult<th>Child<tr><td>A<td colspan=2>5 mg": [
        ["Drug", "Dose", "Dose"],
        ["Drug", "Adult", "Child"],
        ["A", "5 mg", "5 mg"],
    ],
    "<tr><td>A<td rowspan=3>oral<td>1<tr><td><td><tr><td>C<td>3": [["A", "oral", "1"], ["C", "oral", "3"]],
    "<tr><td><td colspan=3>2024<tr><td>Loss<td>$<td>(5<td>)<tr><td>Rate<td colspan=2>4.1<td>%": [
        ["", "2024"],
        ["Loss", "$(5)"],
        ["Rate", "4.1%"],
    ],
    "<tr><td>Year<td>2023<td>%<tr><td>Sales<td>40<td>12": [["Year", "2023", "%"], ["Sales", "40", "12"]],
    "<tr><th>Drug<th>Dose<tr><td rowspan=2>A<td><table><tr><td rowspan=3>Adult<td>10<tr><td>20</table><tr><td>5": [
        ["Drug", "Dose"],
        ["A", "Adult ¦ 10; 20"],
        ["A", "5"],
    ],
    "<tr><th>Drug<th><table><tr><td><td>Dose</table><tr><td>A<td>5": [["Drug", "Dose"], ["A", "5"]],
    "<tr><td>a|b<td hidden>x<td><ul><li>10<li>20</ul><tr><td colspan=2>Children<tr><td><s>5</s><td>6": [
        ["a¦b", "10; 20"],
        ["Children", ""],
        ["", "6"],
    ],
}
READINGS = INLINE | FRACTIONS | FIELDS | GUTTERS | COUNTERS | FORMULAE | BLOCKS


@pytest.mark.parametrize(("html", "text"), READINGS.items())
def test_the_text_reads_as_the_page_does(html, text):
    assert markdown_of(html) == text


def grid_of(rows):
    lines = markdown_of(f"<table>{rows}</table>").split("\n")
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "---" not in line]


@pytest.mark.parametrize(("rows", "grid"), TABLES.items())
def test_every_figure_stands_under_its_heading(rows, grid):
    assert grid_of(rows) == grid


@pytest.mark.parametrize(
    ("row", "cell"),
    [
        ("<div role=row>{}</div>", "<span role=cell>{}</span>"),
        ("<div style='display:table-row'>{}</div>", "<div style='display:table-cell'>{}</div>"),
    ],
)
def test_a_table_of_other_elements_is_a_table(row, cell):
    rows = [["", "Rate", "Fee"], ["6 months", "", "3"]]
    html = "".join(row.format("".join(map(cell.format, cells))) for cells in rows)
    assert markdown_of(f"<div>{html}</div>") == "|  | Rate | Fee |\n| --- | --- | --- |\n| 6 months |  | 3 |"


def test_a_table_that_holds_a_menu_lays_out_the_page():
    menu = "<tr><td><a href=/>Home</a>" * 3
    text = markdown_of(f"<table><tr><td>Logo<td>Date<tr><td><table>{menu}</table><td><p>One.<p>Two.</table>")
    assert text.endswith("\nHome\nOne.\nTwo.")


def test_spans_cannot_blow_a_table_up():
    header = "<tr>" + "<td>h" * 900
    assert len(markdown_of(f"<table>{header}{'<tr><td>a<td colspan=1000>b' * 900}</table>")) < 100_000
    hanging = "<tr>" + f"<td rowspan=0>{'a' * 200}" * 20
    assert len(markdown_of(f"<table>{hanging}{'<tr><td>b' * 900}</table>")) < 100_000


@given(st.lists(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=1, max_size=3), max_size=4))
def test_spanned_cells_are_placed_as_a_browser_places_them(rows):
    rows = [[(1, 1)] * 20, *([(1, 1), *row] for row in rows)]
    places = {}
    html = ""
    for top, row in enumerate(rows):
        html += "<tr>"
        left = 0
        for width, height in row:
            while (top, left) in places:
                left += 1
            html += f"<td colspan={width} rowspan={height}>r{top}c{left}"
            places |= {(top + y, left + x): f"r{top}c{left}" for y in range(height) for x in range(width)}
            left += width
    grid = grid_of(html)
    assert [row[:20] for row in grid] == [[places.get((y, x), "") for x in range(20)] for y in range(len(rows))]


# Each of these sets its content apart from its neighbours on the screen, or does not show it.
SHOWN_APART = (
    "<sup>{}</sup>",
    "<sub>{}</sub>",
    "<b><sup><i>{}</i></sup></b>",
    "<sup><a href=#n>{}</a></sup>",
    "<span style='vertical-align:super'>{}</span>",
    "<span style='display:inline-block'>{}</span>",
    "<div role=row><div role=cell>{}</div><div role=cell>x</div></div>",
    "<span class=frac><span>{}</span><span>x</span></span>",
    "<p>{}</p>",
    "<div><h2>{}</h2></div>",  # a heading straight inside another would end it
    "<br>{}<br>",
    "<ul><li>{}</li></ul>",
    "<table><tr><td>$<td colspan=2>{}<td>)<tr><td rowspan=2>x<td>y</table>",
)
NUMBER = re.compile(r"\d+(?:\.\d+)?")
numbers = st.from_regex(r"[1-8][0-8]{0,2}(\.[0-8])?", fullmatch=True)
leaves = st.one_of(
    st.builds(lambda number, end: (number + end, [number]), numbers, st.sampled_from(["", ".", " mg", "/", ")"])),
    st.builds(
        lambda number, old: (f"{old.format(99)}{number}", [number]),
        numbers,
        st.sampled_from(["<del>{}</del>", "<s>{}</s>", "<span hidden>{}</span>", "<span class=sr-only>{}</span>"]),
    ),
    st.builds(
        lambda tag, one, two: (f"<math><{tag}><mn>{one}</mn><mn>{two}</mn></{tag}></math>", [one, two]),
        st.sampled_from(["mfrac", "msup", "msub", "mroot", "mrow"]),
        numbers,
        numbers,
    ),
)


def side_by_side(first, form, second, third):
    return first[0] + form.format(second[0]) + third[0], first[1] + second[1] + third[1]


pages = st.recursive(leaves, lambda inner: st.builds(side_by_side, inner, st.sampled_from(SHOWN_APART), inner, inner))


@given(pages)
def test_no_number_in_the_text_is_absent_from_the_page(page):
    html, shown = page
    assert set(NUMBER.findall(markdown_of(html))) == set(shown)
