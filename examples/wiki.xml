<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <!-- A tiny wiki, written for Denota. Its titles are those of English Wikipedia, so that its links open. -->
  <siteinfo>
    <sitename>Example wiki</sitename>
    <base>https://en.wikipedia.org/wiki/Main_Page</base>
  </siteinfo>
  <page>
    <title>Neil Armstrong</title>
    <ns>0</ns>
    <id>1</id>
    <revision><text>{{Infobox person
| birth_date = 5 August 1930
}}
'''Neil Alden Armstrong''' (1930–2012) was an American [[astronaut]] and engineer, and the first person to walk on the [[Moon]]. He grew up in [[Ohio]] and flew jets for the [[United States Navy|Navy]].

== Career ==
After years as a test pilot, Armstrong joined the astronaut corps of [[NASA]] in 1962. He commanded [[Apollo 11]] in 1969, with [[Buzz Aldrin]] and [[Michael Collins (astronaut)|Michael Collins]] as his crew.&lt;ref&gt;The mission lasted eight days.&lt;/ref&gt;

[[Category:1930 births]]</text></revision>
  </page>
  <page>
    <title>Louis Armstrong</title>
    <ns>0</ns>
    <id>2</id>
    <revision><text>{{Infobox person
| birth_date = 4 August 1901
}}
'''Louis Daniel Armstrong''' (1901–1971), known as '''Satchmo''', was an American [[trumpet]]er and singer from [[New Orleans]]. His solos changed [[jazz]] from a music of bands into a music of soloists.

== Career ==
He learned the cornet as a boy, moved to [[Chicago]] in his twenties and toured the world for decades. Late in life he recorded three albums of songs with [[Ella Fitzgerald]].</text></revision>
  </page>
  <page>
    <title>Lance Armstrong</title>
    <ns>0</ns>
    <id>3</id>
    <revision><text>{{Infobox person
| birth_date = 18 September 1971
}}
'''Lance Armstrong''' (born 1971) is an American former road cyclist from [[Texas]]. He finished first in the [[Tour de France]] seven times, and lost those titles for doping. He began racing as a teenager near [[Dallas]].</text></revision>
  </page>
  <page>
    <title>Armstrong</title>
    <ns>0</ns>
    <id>4</id>
    <revision><text>'''Armstrong''' may refer to:
* [[Neil Armstrong]], an astronaut who flew on [[Apollo 11]]
* [[Louis Armstrong]], a jazz musician
* [[Lance Armstrong]], a cyclist
{{disambiguation}}</text></revision>
  </page>
  <page>
    <title>Buzz Aldrin</title>
    <ns>0</ns>
    <id>5</id>
    <revision><text>{{Infobox person
| birth_date = 20 January 1930
}}
'''Buzz Aldrin''' (born 1930) is an American former [[astronaut]] of [[NASA]]. He piloted the lunar module of [[Apollo 11]] and followed [[Neil Armstrong|Armstrong]] down its ladder to the [[Moon]].</text></revision>
  </page>
  <page>
    <title>Ella Fitzgerald</title>
    <ns>0</ns>
    <id>6</id>
    <revision><text>{{Infobox person
| birth_date = 25 April 1917
}}
'''Ella Fitzgerald''' (1917–1996) was an American [[jazz]] singer, admired for her range and her scat singing. Her duets with [[Louis Armstrong|Armstrong]] set her clear voice against his rough one, and she also sang with [[Duke Ellington]].</text></revision>
  </page>
  <page>
    <title>NASA</title>
    <ns>0</ns>
    <id>7</id>
    <revision><text>{{Infobox government agency
| formed = 1958
}}
The '''National Aeronautics and Space Administration''' ('''NASA''') is the space agency of the [[United States]]. It chose [[Neil Armstrong]] and [[Buzz Aldrin]] as [[astronaut]]s, and directed [[Apollo 11]] from [[Houston]].</text></revision>
  </page>
  <page>
    <title>Apollo 11</title>
    <ns>0</ns>
    <id>8</id>
    <revision><text>'''Apollo 11''' was the [[NASA]] space mission that first landed people on the [[Moon]], in July 1969. [[Neil Armstrong]] and [[Buzz Aldrin|Aldrin]] spent a day on the surface while [[Michael Collins (astronaut)|Collins]] stayed in orbit.

[[File:Lunar module.jpg|thumb|The lander, photographed by [[Neil Armstrong|Armstrong]]]]</text></revision>
  </page>
  <page>
    <title>Moon</title>
    <ns>0</ns>
    <id>9</id>
    <revision><text>The '''Moon''' is the natural satellite of the [[Earth]]. Twelve [[astronaut]]s of [[NASA]] have walked on it, beginning with the crew of [[Apollo 11]].</text></revision>
  </page>
  <page>
    <title>Astronaut</title>
    <ns>0</ns>
    <id>10</id>
    <revision><text>An '''astronaut''' is a person trained to travel in space. The first was [[Yuri Gagarin]], and the first on the [[Moon]] was [[Neil Armstrong]].</text></revision>
  </page>
  <page>
    <title>Jazz</title>
    <ns>0</ns>
    <id>11</id>
    <revision><text>'''Jazz''' is a kind of music that grew up in [[New Orleans]] around 1900, built on swing and improvisation. [[Louis Armstrong]] made the solo its centre. Among later jazz musicians, [[Ella Fitzgerald]], [[Duke Ellington]] and [[Miles Davis]] all owed a debt to [[Louis Armstrong|Armstrong]].</text></revision>
  </page>
  <page>
    <title>Trumpet</title>
    <ns>0</ns>
    <id>12</id>
    <revision><text>The '''trumpet''' is a brass instrument with three valves. In [[jazz]], its best-known players are [[Louis Armstrong]] and [[Miles Davis]].</text></revision>
  </page>
  <page>
    <title>Tour de France</title>
    <ns>0</ns>
    <id>13</id>
    <revision><text>The '''Tour de France''' is a bicycle race of three weeks, held each summer in [[France]]. It usually ends in [[Paris]]. The seven wins of [[Lance Armstrong|Armstrong]] were struck from its records in 2012.</text></revision>
  </page>
  <page>
    <title>Paris</title>
    <ns>0</ns>
    <id>14</id>
    <revision><text>{{Infobox settlement
| population_total = 2,102,650
| area_total_km2 = 105.4
| coordinates = {{coord|48|51|24|N|2|21|8|E|display=title}}
}}
'''Paris''' is the capital and largest city of [[France]]. It lies on the [[Seine]], and is known for the [[Louvre]] museum and the [[Eiffel Tower]].</text></revision>
  </page>
  <page>
    <title>Paris, Texas</title>
    <ns>0</ns>
    <id>15</id>
    <revision><text>{{Infobox settlement
| population_total = 24,476
| area_total_km2 = 96
| coordinates = {{coord|33.6625|-95.5477|display=title}}
}}
'''Paris''' is a small city in the north-east of [[Texas]], two hours by road from [[Dallas]]. It has its own copy of the [[Eiffel Tower]], topped with a cowboy hat.</text></revision>
  </page>
  <page>
    <title>Dallas</title>
    <ns>0</ns>
    <id>16</id>
    <revision><text>{{Infobox settlement
| population_total = 1,304,379
| area_total_km2 = 999
| coordinates = {{coord|32|47|N|96|48|W|display=title}}
}}
'''Dallas''' is a large city in the north of [[Texas]], in the [[United States]]. Highways lead south to [[Houston]] and north-east towards [[Paris, Texas|Paris]].</text></revision>
  </page>
  <page>
    <title>Houston</title>
    <ns>0</ns>
    <id>17</id>
    <revision><text>{{Infobox settlement
| population_total = 2,304,580
| area_total_km2 = 1,740
| coordinates = {{coord|29|46|N|95|22|W|display=title}}
}}
'''Houston''' is the largest city in [[Texas]]. [[NASA]] trains its [[astronaut]]s and controls its crewed flights there.</text></revision>
  </page>
  <page>
    <title>New Orleans</title>
    <ns>0</ns>
    <id>18</id>
    <revision><text>{{Infobox settlement
| population_total = 383,997
| area_total_km2 = 906
| coordinates = {{coord|29.9511|-90.0715|display=title}}
}}
'''New Orleans''' is a port on the [[Mississippi River]], in [[Louisiana]]. It is the birthplace of [[jazz]], and its airport is named after [[Louis Armstrong]].</text></revision>
  </page>
  <page>
    <title>Texas</title>
    <ns>0</ns>
    <id>19</id>
    <revision><text>{{Infobox U.S. state}}
{{coord|31|N|99|W|display=title}}
'''Texas''' is a state in the south of the [[USA]]. Its largest cities include [[Houston]] and [[Dallas]].</text></revision>
  </page>
  <page>
    <title>France</title>
    <ns>0</ns>
    <id>20</id>
    <revision><text>{{Infobox country
| population_estimate = 68,000,000
| coordinates = {{coord|47|N|2|E}}
}}
'''France''' is a country in western [[Europe]]. Its capital is [[Paris]], and its greatest sporting event is the [[Tour de France]].</text></revision>
  </page>
  <page>
    <title>United States</title>
    <ns>0</ns>
    <id>21</id>
    <revision><text>{{Infobox country
| population_estimate = 340,000,000
| coordinates = {{coord|40|N|100|W}}
}}
The '''United States of America''' is a country of fifty states in [[North America]], among them [[Texas]], [[Ohio]] and [[Louisiana]].</text></revision>
  </page>
  <page>
    <title>Satchmo</title>
    <ns>0</ns>
    <id>22</id>
    <redirect title="Louis Armstrong" />
    <revision><text>#REDIRECT [[Louis Armstrong]]</text></revision>
  </page>
  <page>
    <title>USA</title>
    <ns>0</ns>
    <id>23</id>
    <redirect title="United States of America" />
    <revision><text>#REDIRECT [[United States of America]]</text></revision>
  </page>
  <page>
    <title>United States of America</title>
    <ns>0</ns>
    <id>24</id>
    <redirect title="United States" />
    <revision><text>#REDIRECT [[United States]]</text></revision>
  </page>
  <page>
    <title>National Aeronautics and Space Administration</title>
    <ns>0</ns>
    <id>25</id>
    <redirect title="NASA" />
    <revision><text>#REDIRECT [[NASA]]</text></revision>
  </page>
</mediawiki>
