<?xml version="1.0" encoding="utf-8"?>
<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">
  <post dsq:id="12">
    <message><![CDATA[<p>Oui, très beau &amp; bruyant</p>]]></message>
    <createdAt>2020-05-30T19:30:00Z</createdAt>
    <isDeleted>false</isDeleted>
    <isSpam>false</isSpam>
    <author><name>Zoë</name><isAnonymous>true</isAnonymous></author>
    <thread dsq:id="1" />
    <parent dsq:id="11" />
  </post>
  <thread dsq:id="1">
    <id>launch-day</id>
    <link>http://www.news.org/launch/?utm_source=feed</link>
    <title>Launch &amp;#038; landing</title>
    <isClosed>false</isClosed>
  </thread>
  <thread dsq:id="2">
    <id />
    <link>https://news.org/landing</link>
    <title />
    <isClosed>true</isClosed>
  </thread>
  <thread dsq:id="3">
    <id />
    <link>https://news.org/quiet</link>
  </thread>
  <post dsq:id="11">
    <message><![CDATA[<p>Liftoff!<script>alert(1)</script></p>]]></message>
    <createdAt>2020-05-30T19:22:45Z</createdAt>
    <isDeleted>false</isDeleted>
    <isSpam>false</isSpam>
    <author>
      <email>ana@example.com</email>
      <name>Ana</name>
      <isAnonymous>false</isAnonymous>
      <username>ana</username>
    </author>
    <thread dsq:id="1" />
  </post>
  <post dsq:id="13">
    <message>Cheap watches</message>
    <createdAt>2020-05-30T20:00:00Z</createdAt>
    <isDeleted>false</isDeleted>
    <isSpam>true</isSpam>
    <author><name>Seller</name><isAnonymous>true</isAnonymous></author>
    <thread dsq:id="1" />
  </post>
  <post dsq:id="14">
    <message>Regretted</message>
    <createdAt>2020-08-02T18:48:00Z</createdAt>
    <isDeleted>true</isDeleted>
    <isSpam>false</isSpam>
    <author><name>Cy</name><isAnonymous>true</isAnonymous></author>
    <thread dsq:id="2" />
  </post>
  <post dsq:id="15">
    <message><![CDATA[<p>Splashdown</p>]]></message>
    <createdAt>2020-08-02T18:50:00Z</createdAt>
    <isDeleted>false</isDeleted>
    <isSpam>false</isSpam>
    <author><name>Zoë</name><isAnonymous>true</isAnonymous></author>
    <thread dsq:id="2" />
    <parent dsq:id="14" />
  </post>
  <post dsq:id="16">
    <message>Lost in space</message>
    <createdAt>2020-08-03T09:00:00Z</createdAt>
    <author><name>Cy</name><isAnonymous>true</isAnonymous></author>
    <thread dsq:id="99" />
  </post>
</disqus>
