package io.mqlab.store.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.fault.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that name hosts, from text to a checked scenario. */
class HostOptionsTest {
  private static final String OWN = "target: mq://a\nhosts: a, b, c\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"mq, 0, 5", "mq, 2, 3", "mq-with-service, 0, 4"})
  void everyHostGetsANodeAControllerOrAService(String broker, int controllers, int nodes)
      throws IOException {
    Scenario scenario =
        resolve("target: " + broker + "\ncontrollers: " + controllers + "\nhosts: [a, b, c, d, e]");

    assertThat(scenario.cluster().nodes()).isEqualTo(nodes);
    assertThat(scenario.cluster().hosts().all()).hasSize(5);
  }

  @Test
  void aHostsFileIsReadAsPeopleSaveIt() throws IOException {
    Files.writeString(
        folder.resolve("hosts"),
        "\uFEFF# Größe\r\n a \r\n\r\nme@B.example:2222 # old\r\n\tc = 10.0.0.3,d\r\n");

    assertThat(resolve("target: mq\nhosts-file: hosts\nnodes: 3").cluster().hosts().all())
        .map(SshHost::toString)
        .containsExactly("a", "me@B.example:2222", "c=10.0.0.3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-oProxyCommand=id",
        "a;id",
        "$(id)",
        "10.0.0.1 a",
        "a:0",
        "a=b",
        "-x@a",
        "me:hunter2@a"
      })
  void whatIsNotAHostIsRefusedWithItsLine(String host) throws IOException {
    Files.writeString(folder.resolve("hosts"), "a\n" + host + "\n");

    assertThatThrownBy(() -> resolve("target: mq\nhosts-file: hosts"))
        .hasMessageContainingAll("hosts:2", "is not a host")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aCommandIsSplitIntoWordsAndQuotesHoldThemTogether() throws IOException {
    Scenario scenario =
        resolve(OWN + "start-command: sh -c 'a && $b' \"it's\" x'y z' ''\nstop-command: stop");

    assertThat(scenario.cluster().hosts().service().start())
        .containsExactly("sh", "-c", "a && $b", "it's", "xy z", "");
    assertThat(scenario.faults().kinds())
        .containsExactly(Faults.kind("partition-leader"), Faults.kind("restart"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          start-command: a && b | no shell reads this command
          start-command: ~/start | no shell reads this command
          start-command: a 'b | a quote is not closed
          stop-command: a | give a start-command too
          fault: restart | needs a stop-command
          fault: kill-leader | needs a pid-command
          fault: crash-all-nodes | only for a cluster that mqlab starts
          fault: membership | only for a cluster that mqlab starts
          fault: partition-majorities-ring | needs at least 4 nodes
          timeline: at 1s cut n4 | unknown node 'n4'
          allow-faults: true | Give --allow-faults on the command line
          ssh-config: config | Give --ssh-config on the command line
          """)
  void refusesWhatItCannotDoToTheUsersCluster(String line, String message) {
    assertThatThrownBy(() -> resolve(OWN + line)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hosts: a,b,A | A is named twice
          hosts: a,b;nodes: 3 | it takes 3 hosts
          hosts: a;fault: partition-leader | needs at least 2 nodes
          hosts: a;stop-command: x | this is for a cluster that you run
          """)
  void refusesHostsThatCannotHoldTheCluster(String lines, String message) {
    assertThatThrownBy(() -> resolve("target: mq\n" + lines.replace(';', '\n')))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "curl https://me:hunter2@a/start",
        "ctl --password hunter2",
        "ctl --api-token 'hunter2'",
        "curl -u me:hunter2 a"
      })
  void aPasswordInACommandIsNotSaved(String command) throws IOException {
    Path file = Files.writeString(folder.resolve("secret.yaml"), OWN + "start-command: " + command);

    assertThat(ScenarioFile.toYaml(ScenarioFile.read(file)))
        .contains("MQLAB_START_COMMAND")
        .doesNotContain("hunter2");
  }

  private Scenario resolve(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("scenario.yaml"), "mode: verify\n" + text);
    return StandInBroker.resolve(ScenarioFile.read(file), Map.of()).scenario();
  }
}
