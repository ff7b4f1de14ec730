package io.mqlab.kafka.deploy;

import io.mqlab.api.deploy.Host;
import java.nio.file.Path;
import java.util.List;

/** Sends a server's log to its standard output, whichever logging library it comes with. */
final class ServerLogging {
  private static final String TIME = "yyyy-MM-dd'T'HH:mm:ss.SSS";
  private static final String LAYOUT = "%d{" + TIME + "} %p %c{1} - %m%n";

  private ServerLogging() {}

  static List<String> flags(Host host) {
    Path log4j1 =
        host.write(
            "log4j.properties",
            """
            log4j.rootLogger=INFO, out
            log4j.appender.out=org.apache.log4j.ConsoleAppender
            log4j.appender.out.layout=org.apache.log4j.PatternLayout
            log4j.appender.out.layout.ConversionPattern=\
            """
                + LAYOUT);
    Path log4j2 =
        host.write(
            "log4j2.properties",
            """
            rootLogger.level=INFO
            rootLogger.appenderRef.out.ref=out
            appender.out.type=Console
            appender.out.name=out
            appender.out.layout.type=PatternLayout
            appender.out.layout.pattern=\
            """
                + LAYOUT);
    return List.of(
        "-Duser.timezone=UTC",
        "-Dlog4j.configuration=" + log4j1.toUri(),
        "-Dlog4j2.configurationFile=" + log4j2.toUri(),
        "-Dorg.slf4j.simpleLogger.showDateTime=true",
        "-Dorg.slf4j.simpleLogger.dateTimeFormat=" + TIME,
        "-Dorg.slf4j.simpleLogger.showThreadName=false",
        "-Dorg.slf4j.simpleLogger.showShortLogName=true");
  }
}
