package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.store.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Resolves the options that name the user's machines, and the commands to run on them. */
public final class HostsResolver {
  private static final int MOST_HOSTS = 30;

  private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
  private static final Pattern FOR_A_SHELL = Pattern.compile("[|&;<>$`'\"]|(?<!\\S)~");

  private final OptionReader reader;

  HostsResolver(OptionReader reader) {
    this.reader = reader;
  }

  /** The hosts that some flags name, for a command that has no scenario. */
  public static Hosts resolve(ScenarioDraft flags, Map<String, String> environment) {
    OptionReader reader = new OptionReader(flags, environment);
    reader.refuseConflicts();
    return new HostsResolver(reader).resolve(false);
  }

  Hosts resolve(boolean started) {
    List<SshHost> hosts =
        reader
            .absolutePath(Option.HOSTS_FILE)
            .map(HostsResolver::read)
            .orElseGet(() -> reader.list(Option.HOSTS, SshHost.class));
    List<SshHost> coordinators = reader.list(Option.COORDINATOR_HOSTS, SshHost.class);
    List<SshHost> all = Stream.concat(hosts.stream(), coordinators.stream()).toList();
    if (reader.has(source())) {
      check(all);
    }
    if (started || hosts.isEmpty()) {
      reader.refuse(
          Option.Trait.USERS_HOSTS_ONLY,
          "this is for a cluster that you run: give its URL, and --hosts.");
    }
    if (reader.has(Option.STOP_COMMAND) && !reader.has(Option.START_COMMAND)) {
      throw reader.problem(Option.STOP_COMMAND, "give a start-command too.");
    }
    Optional<Path> config = reader.absolutePath(Option.SSH_CONFIG);
    if (config.filter(file -> !Files.exists(file)).isPresent()) {
      throw reader.problem(Option.SSH_CONFIG, config.get() + " does not exist.");
    }
    return new Hosts(
        all,
        coordinators.size(),
        config,
        new Hosts.Service(
            command(Option.STOP_COMMAND),
            command(Option.START_COMMAND),
            command(Option.PID_COMMAND)));
  }

  /** The option that named the hosts. */
  Option source() {
    return reader.has(Option.HOSTS_FILE) ? Option.HOSTS_FILE : Option.HOSTS;
  }

  private void check(List<SshHost> hosts) {
    if (hosts.isEmpty() || hosts.size() > MOST_HOSTS) {
      throw reader.problem(source(), "name from 1 to " + MOST_HOSTS + " hosts.");
    }
    Set<String> seen = new HashSet<>();
    for (SshHost host : hosts) {
      if (!seen.add(host.name().toLowerCase(Locale.ROOT) + ":" + host.port().orElse(22))) {
        throw reader.problem(source(), host.name() + " is named twice.");
      }
    }
  }

  private static List<SshHost> read(Path file) {
    List<String> lines = UserFiles.text(file).lines().toList();
    List<SshHost> hosts = new ArrayList<>();
    for (int line = 0; line < lines.size(); line++) {
      try {
        hosts.addAll(
            OptionReader.commaSeparated(SshHost::parse)
                .apply(lines.get(line).replaceFirst("#.*", "")));
      } catch (BadInputException e) {
        throw e.at(file + ":" + (line + 1));
      }
    }
    return hosts;
  }

  private List<String> command(Option option) {
    return reader.optional(option, HostsResolver::words).orElse(List.of());
  }

  /** Quotes hold a word together. What only a shell would understand is refused, not passed on. */
  private static List<String> words(String command) {
    Matcher special = FOR_A_SHELL.matcher(QUOTED.matcher(command).replaceAll("x"));
    if (special.find()) {
      throw new BadInputException(
          "'\"".contains(special.group())
              ? "a quote is not closed."
              : "no shell reads this command, so '"
                  + special.group()
                  + "' would have no effect. Write sh -c '...' to have one.");
    }
    List<String> words = new ArrayList<>();
    Matcher word = Pattern.compile("(?:" + QUOTED + "|[^\\s'\"]++)++").matcher(command);
    while (word.find()) {
      words.add(
          QUOTED
              .matcher(word.group())
              .replaceAll(
                  it ->
                      Matcher.quoteReplacement(it.group().substring(1, it.group().length() - 1))));
    }
    if (words.isEmpty()) {
      throw new BadInputException("the command is empty.");
    }
    return words;
  }
}
