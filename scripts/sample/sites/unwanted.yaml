# Something for each stage to drop.
- host: www.harbourtown.example
  name: Harbour Town
  language: en
  menu: [Home, News, Events, Photographs, Contact]
  footer: © 2024 Harbour Town community pages.
  pages:
    - path: /news/old-story
      title: Page not found
      status: 404
      fate: read/http_status
      text: The page that you asked for has been moved or deleted.
    - path: /files/timetable.pdf
      content_type: application/pdf
      cld2: null
      fate: pdf/damaged
      raw: |
        %PDF-1.4
        1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
        2 0 obj <</Type /Pages /Kids [] /Count 0>> endobj
        trailer <</Root 1 0 R>>
        %%EOF
    - path: /map
      cld2: null
      fate: extract/empty
      raw: <!DOCTYPE html><html><head><script src="/map.js"></script></head><body><div id="app"></div></body></html>
    - path: /news/library-closed
      title: Library closed on Monday
      fate: heuristics/min_words
      text: The library will be closed on Monday while the roof is repaired. It opens again on Tuesday morning.

- host: www.jackpot-casino-slots.example
  name: Jackpot Casino
  language: en
  menu: [Slots, Poker, Roulette, Join now]
  footer: © 2024 Jackpot Casino.
  pages:
    - path: /online-casino/free-spins-bonus
      title: Two hundred free spins for new players
      fate: url/gambling_words
      text: Open an account tonight and we will double your first deposit at any of our tables.

- host: www.brotzeit.example
  name: Brotzeit
  language: de
  menu: [Startseite, Rezepte, Warenkunde, Impressum]
  footer: © 2024 Brotzeit. Alle Rechte vorbehalten.
  pages:
    - path: /warenkunde/sauerteig
      title: Warum Roggenbrot Sauerteig braucht
      fate: language/cld2
      text: |
        Roggenmehl bildet beim Kneten kein dehnbares Gerüst, wie man es vom Weizen kennt. Den Halt bekommt das Brot von der Stärke, die im Ofen verkleistert. Die Säure des Sauerteigs bremst die Enzyme, die diese Stärke sonst abbauen würden, und sorgt so für eine lockere Krume.
        Für einen eigenen Ansatz genügen Mehl, Wasser und etwa fünf Tage Geduld. Wird er warm geführt, schmeckt das Brot später mild, bei kühler Führung dagegen kräftiger.

- host: www.carnet-de-loire.example
  name: Carnet de Loire
  language: fr
  cld2: null
  menu: [Accueil, Balades, Patrimoine, Contact]
  footer: © 2024 Carnet de Loire. Tous droits réservés.
  pages:
    - path: /patrimoine/le-tuffeau
      title: Le tuffeau, pierre blanche du Val de Loire
      fate: language/other_language
      text: |
        Les châteaux de la Loire doivent leur couleur claire au tuffeau, une roche tendre qui s'est déposée au fond d'une mer chaude il y a quatre-vingt-dix millions d'années. Facile à scier et à sculpter, elle voyageait par bateau depuis les carrières creusées dans les coteaux.
        Les galeries abandonnées n'ont pas été perdues pour autant. Comme la température y reste la même toute l'année, on y élève aujourd'hui des vins et on y cultive des champignons.

- host: www.inkandpress.example
  name: Ink and Press
  language: en
  robots: index, follow, noai, noimageai
  menu: [Home, Prints, Workshops, Journal]
  footer: © 2024 Ink and Press studio.
  pages:
    - path: /journal/how-an-etching-is-made
      title: How an etching is made
      fate: optout/noai
      text: |
        An etching begins with a copper plate coated in a thin layer of wax. The artist draws through the wax with a needle and lowers the plate into acid, which bites only where the metal has been exposed. The longer a line stays in the bath, the deeper it becomes and the darker it will print.
        Once the wax is cleaned away, ink is rubbed into the grooves and wiped from the surface. A sheet of damp paper is laid on top, and the press forces it down into every line. The image comes out reversed, so lettering has to be drawn backwards from the start.

- host: www.boxes-direct.example
  name: Boxes Direct
  language: en
  menu: [Home, Boxes, Tape, Delivery, Basket]
  footer: © 2024 Boxes Direct.
  pages:
    - path: /delivery/areas
      title: Cardboard boxes delivered near you
      fate: heuristics/max_top_2gram
      text: |
        If you need strong cardboard boxes in the north of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.
        If you need strong cardboard boxes in the south of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.
        If you need strong cardboard boxes in the east of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.
        If you need strong cardboard boxes in the west of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.
        If you need strong cardboard boxes in the centre of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.
        If you need strong cardboard boxes in the suburbs of the city, we deliver strong cardboard boxes to your door on the same day at the lowest price.

- host: www.morning-digest.example
  name: Morning Digest
  language: en
  menu: [Front page, World, Business, Sport, Weather]
  footer: © 2024 Morning Digest. Some stories appear under licence.
  pages:
    - path: /business/bonds-explained
      title: Bonds explained
      copy_of: https://www.ledgerline.example/markets/why-bond-prices-fall
      fate: minhash/near_duplicate

- host: www.sanmaru-ilgi.example
  name: 산마루 일기
  language: ko
  menu: [홈, 산행기, 장비, 방명록]
  footer: ⓒ 2024 산마루 일기.
  pages:
    - path: /post/57
      title: 높은 산의 날씨가 빨리 바뀌는 이유
      fate: uniblock/min_score  # some words were decoded with the wrong code page
      text: |
        산에서는 높이가 백 미터 올라갈 때마다 기온이 약 0.6도씩 내려간다. 습한 바람이 비탈을 타고 오르면 공기가 식으면서 구름이 생기기 때문에, 아래쪽 마을이 맑은 날에도 정상에는 비가 내릴 수 있다. 능선에서는 바람을 막아 줄 나무가 적어 몸으로 느끼는 온도가 훨씬 낮다.
        여름철 오후에는 햇볕에 달구어진 골짜기의 공기가 솟아올라 ╝╥│к▒т░б └┌┴╓ │╗╕░┤┘. 그래서 경험이 많은 사람들은 ╗ї║о┐б ├т╣▀╟╧┐й 정오 전에 가장 높은 곳을 지나도록 일정을 짠다. 천둥소리가 들리면 ╣┘└з ║└┐ь╕о╕ж ╟╟╟╪ 낮은 곳으로 내려가야 한다.
        가을에는 해가 생각보다 일찍 지고 계곡은 그보다 먼저 어두워진다. 배낭에는 ╣░░· ░г╜─, 여벌의 옷과 전등을 넣어 두는 것이 좋다. 출발하기 전에 ╗ъ╛╟ ▒т╗є ┐╣║╕╕ж 확인하고, 길이 젖어 있다면 내려오는 시간을 평소보다 넉넉하게 잡아야 한다.

- host: www.easy-riches.example
  name: Easy Riches
  language: en
  menu: [Home, Success stories, Join]
  footer: © 2024 Easy Riches.
  pages:
    - path: /special-offer
      title: You have been selected for this amazing offer
      fate: quality/max_junk
      text: |
        Congratulations, dear friend! You have been specially selected to receive this amazing offer. Click here now and claim your free gift, best cheap pills online no prescription needed, hot singles in your area want to meet you tonight!
        Buy cheap replica watches for sale discount outlet store is the which you top rated essay writing service can get fast cash. Lose weight quick with that miracle bonus code of lowest price guaranteed, and free shipping worldwide order today to be winner prize money.
        Make thousands weekly from home it works review download crack keygen full version, as wholesale designer handbags have been coupon deal. Act now and do not miss out! To be removed from our mailing list, just click the link below to unsubscribe.
