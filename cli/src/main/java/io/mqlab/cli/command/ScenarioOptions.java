package io.mqlab.cli.command;

import io.mqlab.lab.fault.Faults;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * The scenario options that a command takes. It makes a flag of each, and reads them back as a
 * draft.
 *
 * @param settings whether it takes {@code --set} too
 * @param hidden flags that it reads only in order to say why it refuses them
 */
public record ScenarioOptions(List<Option> options, boolean settings, List<Option> hidden) {
  public static final ScenarioOptions ALL = new ScenarioOptions(List.of(Option.values()), true);

  /** For a command that is named for its mode, and takes the target as an argument. */
  public static final ScenarioOptions BUT_MODE_AND_TARGET =
      new ScenarioOptions(
          Stream.of(Option.values())
              .filter(it -> it != Option.MODE && it != Option.TARGET)
              .toList(),
          true);

  private static final String SET = "--set";

  private ScenarioOptions(List<Option> options, boolean settings) {
    this(options, settings, List.of());
  }

  public static ScenarioOptions of(Option... options) {
    return new ScenarioOptions(List.of(options), false);
  }

  public static ScenarioOptions withSettings(List<Option> options, Option... more) {
    return new ScenarioOptions(Stream.concat(options.stream(), Stream.of(more)).toList(), true);
  }

  CommandSpec addTo(CommandSpec command) {
    OptionHelp.group(command.usageMessage());
    if (options.contains(Option.FAULT) || command.name().equals("fault")) {
      OptionHelp.listFaults(command.usageMessage());
    }
    if (settings) {
      command.addOption(
          flag(
              SET,
              "SCOPE.KEY=VALUE",
              "A setting under the broker's own name. Scopes: client (all clients), producer,"
                  + " consumer, topic, broker (all nodes), or one node, such as n2."));
    }
    options.forEach(option -> command.addOption(flag(option)));
    hidden.forEach(option -> command.addOption(flag(option).toBuilder().hidden(true).build()));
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

  private static OptionSpec flag(Option option) {
    String name = "--" + option.key();
    return option.isSwitch()
        ? OptionSpec.builder(name).description(option.description()).type(boolean.class).build()
        : flag(name, option.label(), option.description());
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
