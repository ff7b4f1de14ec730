package io.mqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Leaks;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.OmbSamples;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A marked password goes into every place that takes one, and must come out nowhere. */
class SecretsIT {
  private static final String PASSWORD = "Zq8-marked-password";
  private static final String NO_SECRET = "plain-Xk3-decoy";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"app\""
          + " password=\"%s\";";
  private static final String BRIEF = " --messages 100 --warmup 0";

  @TempDir Path folder;

  @Test
  void aPasswordIsInNoOutputFileOrCommandLine() throws Exception {
    Leaks leaks = new Leaks(folder);
    Mqlab mqlab = new Mqlab(folder).with("FROM_ENV", PASSWORD + "-env");

    // A started cluster: a child JVM in namespaces, keytool, and the broker with its log.
    write(
        "c.properties",
        "ssl.key.password="
            + PASSWORD
            + "-config\nsasl.jaas.config="
            + LOGIN.formatted(PASSWORD + "-jaas"));
    write(
        "s.yaml",
        """
        mode: bench
        target: kafka
        config: c.properties
        timeouts: short
        set:
          producer.sasl.oauthbearer.client.credentials.client.secret: %s-scenario
          consumer.sasl.jaas.config: %s
        """
            .formatted(PASSWORD, LOGIN.formatted("${env:FROM_ENV}")));
    Mqlab.Ended started =
        leaks.run(
            mqlab,
            "run s.yaml"
                + BRIEF
                + " --name "
                + NO_SECRET
                + " --data-dir "
                + NO_SECRET
                + " --set broker.ssl.key.password="
                + PASSWORD
                + "-broker --set",
            "producer.sasl.jaas.config=" + LOGIN.formatted(PASSWORD + "-set"));
    assertThat(started.exits(0).runFolder().scenario())
        .content()
        .contains("${env:MQLAB_PRODUCER_SASL_JAAS_CONFIG}", "${env:FROM_ENV}");

    // A user's Kafka, named by a driver file, in a series whose labels would be the passwords.
    write("w.yaml", OmbSamples.WORKLOAD);
    write(
        "d.yaml",
        OmbSamples.KAFKA_DRIVER
            .replace("a.invalid:9093,b.invalid:9093", TestKafka.shared().address())
            .replace("# A comment.", "sasl.jaas.config=" + LOGIN.formatted(PASSWORD + "-driver")));
    String vary =
        " --repeat 1 --vary client.ssl.key.password=" + PASSWORD + "-1," + PASSWORD + "-2";
    assertThat(
            leaks
                .run(
                    mqlab,
                    "run w.yaml --driver d.yaml --topics 1 --replicas 1 --groups 1" + BRIEF + vary)
                .exits(0)
                .out())
        .contains("#2");

    // A user's RabbitMQ, whose URLs hold the password: accepted, and then refused.
    TestRabbit rabbit = TestRabbit.shared();
    rabbit.api("PUT", "users/marked", Map.of("password", PASSWORD, "tags", "monitoring"));
    rabbit.api(
        "PUT", "permissions/%2F/marked", Map.of("configure", ".*", "write", ".*", "read", ".*"));
    String login = "//marked:" + PASSWORD + "@";
    String urls =
        "amqp:"
            + login
            + rabbit.address()
            + " --management-url "
            + rabbit.managementUrl().replace("//", login);
    leaks.run(mqlab, "bench " + urls + BRIEF).exits(0);
    assertThat(leaks.run(mqlab, "doctor " + urls + " --duration 1s --fail-on never").exitCode())
        .isIn(0, 3);
    leaks.run(mqlab, "bench " + urls.replace(PASSWORD, PASSWORD + "-wrong")).exits(4);

    assertThat(leaks.of(PASSWORD)).isEmpty();
    // The same search finds what is no secret, in each kind of place.
    assertThat(leaks.of(NO_SECRET))
        .contains("output")
        .anyMatch(place -> place.matches("file .*scenario.yaml"))
        .anyMatch(place -> place.matches("command .*cli.ChildMain.*"))
        .anyMatch(place -> place.matches("command .*kafka.Kafka .*"));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
