<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/">
<channel>
  <title>News</title>
  <item>
    <title>Launch day</title>
    <link>https://news.org/?p=7</link>
    <wp:comment_status>open</wp:comment_status>
    <wp:comment>
      <wp:comment_id>2</wp:comment_id>
      <wp:comment_author><![CDATA[Zoë &amp; Cy]]></wp:comment_author>
      <wp:comment_date>2020-05-30 21:30:00</wp:comment_date>
      <wp:comment_date_gmt>0000-00-00 00:00:00</wp:comment_date_gmt>
      <wp:comment_content><![CDATA[Très beau]]></wp:comment_content>
      <wp:comment_approved>1</wp:comment_approved>
      <wp:comment_parent>1</wp:comment_parent>
      <wp:comment_user_id>0</wp:comment_user_id>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>1</wp:comment_id>
      <wp:comment_author><![CDATA[Ana]]></wp:comment_author>
      <wp:comment_date>2020-05-30 21:22:45</wp:comment_date>
      <wp:comment_date_gmt>2020-05-30 19:22:45</wp:comment_date_gmt>
      <wp:comment_content><![CDATA[Three
two

<em>one</em>]]></wp:comment_content>
      <wp:comment_approved>1</wp:comment_approved>
      <wp:comment_type>comment</wp:comment_type>
      <wp:comment_parent>0</wp:comment_parent>
      <wp:comment_user_id>4</wp:comment_user_id>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>3</wp:comment_id>
      <wp:comment_content>[…] linked from elsewhere […]</wp:comment_content>
      <wp:comment_approved>1</wp:comment_approved>
      <wp:comment_type>pingback</wp:comment_type>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>4</wp:comment_id>
      <wp:comment_author>Cy</wp:comment_author>
      <wp:comment_date_gmt>2020-05-31 08:00:00</wp:comment_date_gmt>
      <wp:comment_content>Waiting</wp:comment_content>
      <wp:comment_approved>0</wp:comment_approved>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>5</wp:comment_id>
      <wp:comment_date_gmt>2020-05-31 09:00:00</wp:comment_date_gmt>
      <wp:comment_content>Cheap watches</wp:comment_content>
      <wp:comment_approved>spam</wp:comment_approved>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>6</wp:comment_id>
      <wp:comment_date_gmt>2020-05-31 10:00:00</wp:comment_date_gmt>
      <wp:comment_content>Binned</wp:comment_content>
      <wp:comment_approved>trash</wp:comment_approved>
    </wp:comment>
    <wp:comment>
      <wp:comment_id>7</wp:comment_id>
      <wp:comment_content>Card declined</wp:comment_content>
      <wp:comment_approved>1</wp:comment_approved>
      <wp:comment_type>order_note</wp:comment_type>
    </wp:comment>
  </item>
</channel>
</rss>
