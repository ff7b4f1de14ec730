package io.mqlab.cli.run;

import io.mqlab.lab.fault.Faults;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParseResult;

/** Gives a command a flag for each scenario option, and reads the flags back as a draft. */
public final class ScenarioOptions implements IModelTransformer {
  private static final String SET = "--set";

  @Override
  public CommandSpec transform(CommandSpec command) {
    // The other commands are named for their mode, and take the target as an argument.
    boolean readsFile = command.name().equals("run");
    listFaults(command.usageMessage());
    return add(
        command,
        Stream.of(Option.values())
            .filter(it -> readsFile || (it != Option.MODE && it != Option.TARGET))
            .toList());
  }

  /** Adds {@code --set} and these options. */
  public static CommandSpec add(CommandSpec command, List<Option> options) {
    command.addOption(
        flag(
            SET,
            "SCOPE.KEY=VALUE",
            "A setting under the broker's own name. Scopes: client (all clients), producer,"
                + " consumer, topic, broker."));
    return addOnly(command, options);
  }

  public static CommandSpec addOnly(CommandSpec command, List<Option> options) {
    for (Option option : options) {
      OptionSpec flag = flag("--" + option.key(), option.label(), option.description());
      command.addOption(
          option.isSwitch()
              ? OptionSpec.builder(flag.names())
                  .description(option.description())
                  .type(boolean.class)
                  .build()
              : flag);
    }
    return command;
  }

  public static ScenarioDraft given(CommandSpec command) {
    ParseResult parsed = command.commandLine().getParseResult();
    ScenarioDraft draft = ScenarioDraft.EMPTY;
    for (Option option : Option.values()) {
      String flag = "--" + option.key();
      Object given = parsed.<Object>matchedOptionValue(flag, List.of());
      List<String> values =
          (given instanceof List<?> several ? several : List.of(given))
              .stream().map(String::valueOf).toList();
      if (!values.isEmpty()) {
        String text =
            option.repeatable()
                ? String.join(option.separator(), values)
                : values.get(values.size() - 1);
        draft = draft.with(option, new OptionValue(text, flag));
      }
    }
    for (String assignment : parsed.<List<String>>matchedOptionValue(SET, List.of())) {
      draft = draft.withAssignment(assignment, SET);
    }
    return draft;
  }

  private static void listFaults(UsageMessageSpec usage) {
    Map<String, String> faults = new LinkedHashMap<>();
    Faults.kinds().forEach(kind -> faults.put(kind.name(), kind.help()));
    usage.sectionMap().put("faults", help -> "\nFaults:\n" + help.createTextTable(faults));
    List<String> sections = new ArrayList<>(usage.sectionKeys());
    sections.add(sections.indexOf(UsageMessageSpec.SECTION_KEY_FOOTER_HEADING), "faults");
    usage.sectionKeys(sections);
  }

  private static OptionSpec flag(String name, String label, String description) {
    return OptionSpec.builder(name)
        .paramLabel(label)
        .description(description)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .arity("1")
        .completionCandidates(name.equals("--" + Option.FAULT.key()) ? Faults.names() : null)
        .build();
  }
}
