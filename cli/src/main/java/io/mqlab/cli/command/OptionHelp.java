package io.mqlab.cli.command;

import io.mqlab.lab.fault.Faults;
import io.mqlab.store.scenario.Option;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Lays a long list of options out in groups, the common ones first, and lists the faults. */
final class OptionHelp {
  private static final int MOST_UNGROUPED = 24;

  /** An option stands in the first group that has it. */
  private record Group(String heading, List<String> flags) {
    Group(String heading, String flags, Option first, Option last) {
      this(
          heading,
          Stream.concat(
                  EnumSet.range(first, last).stream().map(it -> "--" + it.key()),
                  named(flags).stream())
              .toList());
    }
  }

  private static final List<Group> GROUPS =
      List.of(
          new Group(
              "Common options",
              named(
                  "config broker-config set fault duration rate size slo guarantee budget goal port"
                      + " out json help")),
          new Group("Your application", "", Option.APP, Option.MESSAGE_ID),
          new Group(
              "The load",
              "workload topic allow-other-consumers topics partitions replicas durability",
              Option.DURATION,
              Option.PROCESSING_TIME),
          new Group("Faults and upgrades", "timeouts", Option.FAULT, Option.AFTER_UPGRADE),
          new Group("A cluster that mqlab starts", "", Option.NODES, Option.TLS),
          new Group("Logins and metrics", "listen", Option.JMX, Option.CLIENT_JAR),
          new Group("Your hosts", "", Option.HOSTS, Option.SSH_CONFIG),
          new Group(
              "Many workers",
              named("workers shards image pod-template shard run-id start-at start-wait")));

  private OptionHelp() {}

  static void group(UsageMessageSpec usage) {
    usage.sectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, OptionHelp::options);
  }

  static void listFaults(UsageMessageSpec usage) {
    Map<String, String> faults = new LinkedHashMap<>();
    Faults.kinds().forEach(kind -> faults.put(kind.name(), kind.help()));
    usage.sectionMap().put("faults", help -> "\nFaults:\n" + help.createTextTable(faults));
    List<String> sections = new ArrayList<>(usage.sectionKeys());
    sections.add(sections.indexOf(UsageMessageSpec.SECTION_KEY_FOOTER_HEADING), "faults");
    usage.sectionKeys(sections);
  }

  private static String options(Help help) {
    Map<String, OptionSpec> left = new LinkedHashMap<>();
    help.commandSpec().options().stream()
        .filter(it -> !it.hidden())
        .forEach(it -> left.put(it.longestName(), it));
    if (left.size() <= MOST_UNGROUPED) {
      return help.optionList();
    }
    StringBuilder text = new StringBuilder();
    for (Group group : GROUPS) {
      text.append(
          section(
              help,
              group.heading(),
              group.flags().stream().flatMap(it -> Stream.ofNullable(left.remove(it))).toList()));
    }
    return text + section(help, "Other options", List.copyOf(left.values()));
  }

  private static String section(Help help, String heading, List<OptionSpec> options) {
    return options.isEmpty()
        ? ""
        : "\n"
            + heading
            + ":\n"
            + help.optionListExcludingGroups(
                options, help.createDefaultLayout(), null, help.parameterLabelRenderer());
  }

  private static List<String> named(String keys) {
    return Stream.of(StringUtils.split(keys)).map(it -> "--" + it).toList();
  }
}
