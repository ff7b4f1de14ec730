package io.mqlab.lab.host;

import io.mqlab.lab.Commands;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The commands behind an {@link Impairment}.
 *
 * @param questions commands in the output of which {@code evidence} shows that it had an effect
 */
record ImpairmentCommands(
    List<List<String>> doing,
    List<List<String>> undoing,
    List<List<String>> questions,
    Pattern evidence) {

  static ImpairmentCommands of(NamespaceHost host, Impairment how) {
    if (how instanceof Impairment.Loss loss) {
      // Only on the way in: a sender is told of what its own namespace drops.
      String table = "table ip mqlab_" + host.name();
      return new ImpairmentCommands(
          atBothEnds(
              host,
              "nft",
              link ->
                  table
                      + " { chain loss { type filter hook prerouting priority 0 ; iifname "
                      + link
                      + " numgen random mod 1000 < "
                      + Math.round(loss.share() * 1000)
                      + " counter drop ; } ; }"),
          atBothEnds(host, "nft", link -> "delete " + table),
          atBothEnds(host, "nft", link -> "list " + table),
          Pattern.compile("counter packets [1-9]"));
    }
    if (how instanceof Impairment.Cap cap) {
      long burst = Math.max(3200, cap.bytesPerSecond() / 100);
      return new ImpairmentCommands(
          atBothEnds(
              host,
              "tc",
              link ->
                  "qdisc add dev "
                      + link
                      + " root tbf latency 500ms rate "
                      + cap.bytesPerSecond()
                      + "bps burst "
                      + burst),
          atBothEnds(host, "tc", link -> "qdisc delete dev " + link + " root"),
          atBothEnds(host, "tc", link -> "-s qdisc show dev " + link),
          Pattern.compile("overlimits [1-9]"));
    }
    String rule = " to " + host.gateway() + " blackhole";
    return new ImpairmentCommands(
        List.of(host.enter(Namespaces.ip("rule add" + rule))),
        List.of(host.enter(Namespaces.ip("rule delete" + rule))),
        List.of(host.enter(Namespaces.ip("route get " + host.gateway()))),
        Pattern.compile("^RTNETLINK answers"));
  }

  void apply() {
    doing.forEach(Commands::require);
  }

  boolean felt() {
    return questions.stream().anyMatch(it -> evidence.matcher(Commands.run(it).text()).find());
  }

  void remove() {
    undoing.forEach(Commands::require);
  }

  private static List<List<String>> atBothEnds(
      NamespaceHost host, String program, UnaryOperator<String> wordsForLink) {
    return List.of(
        Namespaces.command(program, wordsForLink.apply(host.link())),
        host.enter(Namespaces.command(program, wordsForLink.apply(NamespaceHost.INNER_LINK))));
  }
}
