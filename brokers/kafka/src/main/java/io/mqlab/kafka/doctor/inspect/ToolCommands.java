package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.api.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Writes commands for Kafka's own tools.
 *
 * @param version the brokers' release, if they tell; without it the newest syntax is used
 * @param secured whether the tools need a file of client settings
 */
public record ToolCommands(String servers, Optional<Version> version, boolean secured) {
  private static final String SETTINGS_FILE = "client.properties";

  public String command(String tool, String... arguments) {
    List<String> words = new ArrayList<>(List.of(tool + ".sh", "--bootstrap-server", servers));
    if (secured) {
      boolean older = tool.contains("election") && before(4, 2);
      words.addAll(List.of(older ? "--admin.config" : "--command-config", SETTINGS_FILE));
    }
    words.addAll(List.of(arguments));
    return ShellWords.command(words);
  }

  public String electPreferredLeaders() {
    return before(2, 4)
        ? command("kafka-preferred-replica-election")
        : command(
            "kafka-leader-election", "--election-type", "preferred", "--all-topic-partitions");
  }

  public String reassign(String plan) {
    return command("kafka-reassign-partitions", "--reassignment-json-file", plan, "--execute");
  }

  // With "=", a name that starts with a dash is not taken for an option.
  public String configure(String topic, String setting) {
    return command("kafka-configs", "--alter", "--topic=" + topic, "--add-config", setting);
  }

  public String setPartitions(String topic, int count) {
    return command(
        "kafka-topics", "--alter", "--topic=" + topic, "--partitions", String.valueOf(count));
  }

  public String describeGroup(String group) {
    return command("kafka-consumer-groups", "--describe", "--group=" + group);
  }

  public String rewindGroup(String group, String topic, List<Integer> partitions) {
    String some = partitions.stream().map(String::valueOf).collect(Collectors.joining(","));
    return command(
        "kafka-consumer-groups",
        "--reset-offsets",
        "--group=" + group,
        "--topic=" + topic + ":" + some,
        "--to-earliest",
        "--execute");
  }

  boolean before(int major, int minor) {
    return version.filter(it -> !it.atLeast(major, minor)).isPresent();
  }
}
