package io.mqlab.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.ShownCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On one node each. scripts/soak has the runs on three. */
class BrokerConfigIT {
  @TempDir Path folder;

  @Test
  void aStartedNodeHasTheFilesSettingsAndKeepsAwayFromItsFolders() throws IOException {
    Path users = Files.createDirectory(folder.resolve("data"));
    Files.writeString(
        folder.resolve("server.properties"),
        Mqlab.read(BrokerConfigTest.SAMPLES.resolve("server.properties"))
                .replace("/var/lib/kafka", users.toString())
            + "\nmetric.reporters=no.such.Reporter\n");

    Mqlab.Ended run =
        new Mqlab(folder)
            .run("verify kafka --broker-config server.properties --fault none --duration 1s")
            .exits(0);

    assertThat(run.result().settings())
        .containsEntry("topic.unclean.leader.election.enable", "true")
        .containsEntry("topic.retention.ms", "3600000")
        .containsEntry("topic.partitions", "12");
    assertThat(run.out()).contains("log.dirs", "metric.reporters");
    assertThat(users).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void theDoctorsRunLosesMessagesUntilTheQueueIsMended() throws IOException {
    String queue = "{\"queues\": [{\"vhost\": \"/\", \"name\": \"orders\", \"durable\": false}]}";
    Path file = Files.writeString(folder.resolve("definitions.json"), queue);
    Mqlab mqlab = new Mqlab(folder);
    List<String> words =
        ShownCommand.inLines("", mqlab.run("doctor --broker-config definitions.json").out())
            .findFirst()
            .orElseThrow()
            .words();
    String[] flags =
        InProcess.join(words.subList(1, words.size()), "--nodes=1").toArray(String[]::new);

    assertThat(mqlab.run(words.get(0), flags).exits(1).out())
        .contains("were lost", "queues[0].durable=true (definitions.json:1)");

    Files.writeString(file, queue.replace("false", "true, \"type\": \"quorum\""));
    mqlab.run(words.get(0), flags).exits(0);
  }
}
