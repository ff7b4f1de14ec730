package io.mqlab.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.OmbSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** An ordinary mistake gets a sentence that names its cause, and never shows a password. */
class MistakesTest {
  private static final String PASSWORD = "Zq8marked";
  private static final String RABBIT_DRIVER =
      "driverClass: io.openmessaging.benchmark.driver.rabbitmq.RabbitMqBenchmarkDriver\n";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.mqlab.cli.support.InProcess#commands")
  void anUnknownFlagIsRefused(List<String> command) {
    assertThat(refusal(InProcess.join(command, "--frobnicate").toArray())).contains("--help");
  }

  @Test
  void noValueOfAnyFlagGivesAStackTrace() {
    CommandLine bench = Main.commandLine().getSubcommands().get("bench");
    for (OptionSpec option :
        bench.getCommandSpec().options().stream().filter(it -> it.arity().min() > 0).toList()) {
      for (String value : List.of("", "-1", "9".repeat(20), "1,5%s", folder.toString())) {
        Mqlab.Ended ended =
            InProcess.run("bench", "kafka", "--dry-run", option.longestName() + "=" + value);
        assertThat(ended.exitCode())
            .as("%s=%s: %s", option.longestName(), value, ended.err())
            .isIn(0, 2);
        assertThat(ended.err()).doesNotContain("java.");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run",
        "check",
        "report",
        "compare",
        "shrink",
        "doctor --client-config",
        "bench kafka --config",
        "bench kafka --payload-file",
        "bench kafka --plugin"
      })
  void aWrongPathIsNamed(String command) throws IOException {
    Path empty = Files.createFile(folder.resolve("file"));
    for (Path wrong : List.of(folder, folder.resolve("gone"), empty.resolve("below"))) {
      assertThat(refusal(InProcess.join(List.of(command.split(" ")), wrong.toString()).toArray()))
          .contains(wrong.toString());
    }
  }

  @Test
  void aFileInAnotherEncodingIsRefusedWithTheLine() throws IOException {
    Path file = folder.resolve("s.yaml");
    Files.writeString(file, "mode: bench\r\ntarget: kafka\r\nname: größe\r\n", ISO_8859_1);

    assertThat(refusal("run", file)).contains("s.yaml:3", "Save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mode: bench\ntarget:\u00a0kafka\nrate: 1\n",
        "set:\n\u00a0\u00a0producer.acks: 1\n"
      })
  void aNoBreakSpaceFromAWebPageIsNamed(String text) throws IOException {
    assertThat(refusal("run", Files.writeString(folder.resolve("s.yaml"), text)))
        .contains("s.yaml:2", "no-break space");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amqp://app:PW@h",
        "help amqp://app:PW@h",
        "bench app:PW@h",
        "bench amqp:/app:PW@h",
        "bench amqp://app:PW",
        "bench amqp://app:PW/x",
        "bench amqp://app:x@y/PW@h:x",
        "bench amqp://app:PW%@h",
        "bench amqp://app:x PW@h",
        "bench amqp://h/?password=PW",
        "bench app:PW@amqp://h",
        "bench kafka://app:PW@h",
        "bench rocketmq://app:PW@h",
        "verify etcd://app:PW@h",
        "bench amqp://h --management-url app:PW@h",
        "bench amqp://h --management-url http://app:PW@h",
        "bench kafka://h --management-url app:PW@h",
        "bench kafka://h --jmx app:PW@h:1",
        "bench kafka://h --jmx service:jmx:rmi://app:PW@h:1",
        "bench amqp://h --nodes amqp://app:PW@h",
        "bench amqp://h --password PW",
        "bench amqp://h --password=PW",
        "bench amqp://h -pPW",
        "bench kafka://h --set PW",
        "bench kafka://h --set ssl.key.password=PW",
        "bench kafka://h --set client.ssl.key.password:PW",
        "bench kafka://h --set client.ssl.key.password PW",
        "bench kafka://h --set client.ssl.key.pasword=PW",
        "bench kafka://h --set client.acks=1,client.ssl.key.password=PW",
        "bench kafka://h --set client.sasl.jaas.config=M required password=PW",
        "bench kafka://h --vary client.ssl.key.password=PW1,PW2",
        "bench amqp://h --vary target=amqp://app:PW@a,amqp://app:PW@b",
        "bench amqp://h --vary management-url=http://app:PW@a,http://app:PW@b",
        "bench rocketmq://h --set client.secretKey=PW",
        "bench rocketmq://h --set client.accessKey=a --set client.secret=PW",
        "bench rabbitmq --set broker.default_pass=PW",
        "bench rabbitmq --set broker.auth_ldap.dn_lookup_bind.pass=PW",
        "run amqp://app:PW@h",
        "kafka-e2e-latency 127.0.0.1:1 t 1 all 1 ssl.key.password=PW"
      })
  void aSlipOnTheCommandLineShowsNoPassword(String words) {
    assertHidden(words.replace("PW", PASSWORD).split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "target:amqp://app:PW@h",
        "target: amqp://app:open PW@h",
        "target: rocketmq://app:open PW@h",
        "target: amqp://me@example:PW@h",
        "target: amqp://h\nmanagement-url: http://me@example:PW@h",
        "target: kafka://h\nset:\n  client.schema.registry.url: https://me@example:PW@h",
        "target: amqp://h\nmanagement-url: http://app:open PW@h",
        "target: amqp://app:PW@h\n  rate: 1",
        "target: [amqp://app:PW@h]",
        "url: amqp://app:PW@h",
        "target: amqp://h\nmanagement-url:http://app:PW@h: x",
        "target: kafka://h\npassword: PW",
        "target: kafka://h\nclient.ssl.key.password=PW: 1",
        "target: kafka://h\nset:\n  client.ssl.key.password:PW",
        "target: kafka://h\nset:\n  client.ssl.key.password=PW",
        "target: kafka://h\nset: {client.ssl.key.password:PW}",
        "target: kafka://h\nset: {client.ssl.key.password: x,PW}",
        "target: kafka://h\nset:\n  client.ssl.key.password: *PW",
        "target: kafka://h\nset:\n  client.ssl.key.password: !PW",
        "target: kafka://h\nset:\n  client.ssl.key.password: !PW!x y",
        "target: kafka://h\nset:\n  client.ssl.key.password: &PW",
        "target: kafka://h\nset:\n  client.ssl.key.password: \"x\\uPW\"",
        "target: kafka://h\nset:\n  client.acks: 1\n    client.ssl.key.password=PW",
        "target: kafka://h\nrate: 1\n  client.ssl.key.password=PW",
        "target: kafka://h\nvary: client.ssl.key.password=PW,PW"
      })
  void aSlipInAScenarioShowsNoPassword(String lines) throws IOException {
    assertHidden("run", write("s.yaml", "mode: bench\n" + lines).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sasl.jaas.config=M required\n  password=\"PW\";",
        "sasl.jaas.config=M required \\ \n  username=\"app\" password=\"PW\";",
        "security.protocol=SASL_SSL\nsasl.jaas.config=M required password=\"PW\"",
        "security.protocol=SASL_SSL\nsasl.jaas.config=M required password=x PW;",
        "ssl.key.password=x\\uPW",
        "acks=1 ssl.key.password=PW",
        "KafkaClient {\n  M required\n  password=\"PW\";\n};"
      })
  void aSlipInPropertiesShowsNoPassword(String lines) throws IOException {
    String file = write("c.properties", lines).toString();
    assertHidden("bench", "kafka://h", "--config", file);
    assertThat(
            InProcess.run("doctor", "--client-config", file, "--json", "--out", folder.resolve("d"))
                .toString())
        .doesNotContain(PASSWORD);
    String driver = OmbSamples.KAFKA_DRIVER.replace("# A comment.", lines.replace("\n", "\n  "));
    assertHiddenInDriver(driver);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amqpUris: [amqp://app:PW@a, amqp://app:PW@b]",
        "amqpUris: [amqp://app:PW@a, amqp://app:other@b]",
        "amqpUris: [app:PW@a]",
        "amqpUri: amqp://app:PW@a",
        "amqpUris: amqp://app:PW@a\nqueueType: amqp://app:PW@a"
      })
  void aSlipInADriverShowsNoPassword(String lines) throws IOException {
    assertHiddenInDriver(RABBIT_DRIVER + lines);
  }

  private void assertHiddenInDriver(String driver) throws IOException {
    assertHidden(
        "run",
        write("w.yaml", OmbSamples.WORKLOAD).toString(),
        "--driver",
        write("d.yaml", driver).toString());
  }

  /** The line may be refused or not. A dry run prints what a run would save. */
  private static void assertHidden(String... words) {
    List<String> line = List.of(words);
    boolean runs = Set.of("bench", "verify", "run").contains(words[0]);
    Mqlab.Ended ended = InProcess.run((runs ? InProcess.join(line, "--dry-run") : line).toArray());
    assertThat(ended.exitCode()).as(ended.err()).isIn(0, 2);
    assertThat(ended.out() + ended.err()).isNotEmpty().doesNotContain(PASSWORD.substring(0, 4));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text.replace("PW", PASSWORD));
  }

  private static String refusal(Object... words) {
    String said = InProcess.run(words).exits(2).err().strip();
    assertThat(said).startsWith("mqlab: ").hasLineCount(1).doesNotContain("java.");
    return said;
  }
}
