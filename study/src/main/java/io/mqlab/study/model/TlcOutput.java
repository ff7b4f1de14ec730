package io.mqlab.study.model;

import io.mqlab.study.model.TlcMessages.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What TLC printed with {@code -tool}. The codes are those of its class {@code tlc2.output.EC}.
 *
 * @param exitCode absent if mqlab stopped it
 */
record TlcOutput(
    String text, OptionalInt exitCode, Optional<String> whyStopped, TlcMessages messages) {
  private static final int VERSION = 2262;
  private static final int MODE = 2187;
  private static final int SANY_START = 2220;
  private static final int PARSING_FAILED = 3002;
  private static final int SUCCESS = 2193;
  private static final int DEPTH = 2194;
  private static final int STATS = 2199;
  private static final int PROGRESS = 2200;
  private static final int ACTION_COVERAGE = 2772;
  private static final int INITIAL_INVARIANT = 2107;
  private static final int INITIAL_PROPERTY = 2108;
  private static final int INVARIANT = 2110;
  private static final int ACTION_PROPERTY = 2112;
  private static final int DEADLOCK = 2114;
  private static final int TEMPORAL_PROPERTY = 2116;
  private static final int POSTCONDITION = 2404;
  private static final int STATE = 2217;
  private static final int STUTTERING = 2218;
  private static final int BACK_TO_STATE = 2122;
  private static final int NESTED_EXPRESSIONS = 2103;
  private static final int LIVENESS_UNDER_SYMMETRY = 2279;
  private static final int CHECKS_LIVENESS = 2212;
  private static final int STACK_OVERFLOW = 1005;
  private static final Set<Integer> OUT_OF_MEMORY = Set.of(1001, 1002, 1003);
  // Of TLC's files, its fingerprints and its own code.
  private static final Set<Integer> OWN_FAILURES =
      Set.of(2125, 2127, 2128, 2129, 2160, 2161, 2163, 2167, 2174, 2175, 2254, 2270);
  private static final String FAILED_ASSERTION =
      "The first argument of Assert evaluated to FALSE; the second argument was:";
  private static final int LONGEST_CAUSE = 1500;
  private static final Pattern ACTION =
      Pattern.compile("<(.*?) line (\\d+), col \\d+ to line \\d+, col \\d+ of module (\\w+)");
  private static final Pattern COUNTED = Pattern.compile("<(\\w+) line .*>: \\d+:(\\d+)");
  private static final Pattern DISTINCT = Pattern.compile("([\\d,]+) distinct states? found");
  private static final Pattern PLACE =
      Pattern.compile("Line (\\d+), column (\\d+) to .* in (\\w+)");
  private static final Pattern PARSER_CHATTER =
      Pattern.compile(
          "(Parsing file|Semantic processing|Linting of|Starting|SANY finished|Fatal errors"
              + "|tla2sany\\.|Residual stack|Unknown location|In module|File does not exist"
              + "|Semantic errors:|\\*\\*\\*).*|.* starting at line .*|");

  TlcOutput(String text, OptionalInt exitCode, Optional<String> whyStopped) {
    this(text, exitCode, whyStopped, new TlcMessages(text));
  }

  Optional<String> version() {
    return messages.last(VERSION).map(it -> it.replace("TLC2 Version", "TLC"));
  }

  Optional<Long> states() {
    return messages
        .last(STATS)
        .or(() -> messages.last(PROGRESS))
        .map(DISTINCT::matcher)
        .filter(Matcher::find)
        .map(found -> Long.parseLong(found.group(1).replace(",", "")));
  }

  /** The steps to the farthest state. */
  Optional<Long> depth() {
    return messages
        .last(DEPTH)
        .map(it -> Math.max(0, Long.parseLong(it.replaceAll("\\D", "")) - 1));
  }

  /** How many transitions each action made, if TLC was asked to count. */
  Map<String, Long> actionCounts() {
    Map<String, Long> counts = new HashMap<>();
    messages
        .all(ACTION_COVERAGE)
        .map(COUNTED::matcher)
        .filter(Matcher::matches)
        .forEach(found -> counts.put(found.group(1), Long.parseLong(found.group(2))));
    return counts;
  }

  List<String> warnings() {
    return messages
        .warnings()
        .map(it -> oneLine(it.text()).replaceFirst(" ?\\(Use the -nowarning .*", ""))
        .distinct()
        .limit(20)
        .toList();
  }

  /** Whether TLC said that its search for a liveness violation can miss one. */
  boolean isUnsound() {
    return messages.last(LIVENESS_UNDER_SYMMETRY).isPresent();
  }

  /** Whether it went through every state, and found nothing wrong. */
  boolean completed() {
    return claimsSuccess() && messages.last(STATS).orElse("").contains(" 0 states left on queue");
  }

  boolean checkedLiveness() {
    return messages.last(CHECKS_LIVENESS).isPresent();
  }

  /** It also does when the specification has told it to stop. */
  private boolean claimsSuccess() {
    return exitCode.equals(OptionalInt.of(0))
        && messages.last(SUCCESS).isPresent()
        && messages.errors().findAny().isEmpty();
  }

  boolean hadOneWorker() {
    return messages.last(MODE).orElse("").contains(" with 1 worker on ");
  }

  /** To a violation, or to a state in which an expression has no value. */
  boolean endsInAFiniteTrace() {
    return obstacle().isEmpty()
        && messages.last(STATE).isPresent()
        && messages.last(TEMPORAL_PROPERTY).isEmpty();
  }

  /** Only one worker keeps strictly to breadth first. */
  boolean isShortest() {
    return violation()
        .filter(it -> it.isFinite() && (it.trace().size() == 1 || hadOneWorker()))
        .isPresent();
  }

  /** Empty unless TLC ended by itself, since it could have been stopped in the midst of a trace. */
  Optional<BrokenRule> violation() {
    return exitCode.isEmpty() || obstacle().isPresent()
        ? Optional.empty()
        : messages.errors().findFirst().flatMap(this::violation);
  }

  /** What ended the search early, through no fault of the specification. */
  Optional<String> obstacle() {
    if (whyStopped.isPresent()) {
      return whyStopped;
    }
    if (messages.errors().anyMatch(it -> OUT_OF_MEMORY.contains(it.code()))
        || (!completed() && text.contains("java.lang.OutOfMemoryError"))) {
      return Optional.of("TLC ran out of the memory that --memory allows");
    }
    if (claimsSuccess() && !completed()) {
      return Optional.of("The specification stopped the search");
    }
    if (messages.last(STACK_OVERFLOW).isPresent()) {
      return Optional.of("TLC ran out of stack, perhaps in a recursion without end");
    }
    // Any code above this is a signal's, save TLC's own 150 to 153 and 255.
    int code = exitCode.orElse(0);
    if (code > 128 && code < 150) {
      return Optional.of("TLC was ended by signal " + (code - 128));
    }
    return messages
        .errors()
        .filter(
            it ->
                OWN_FAILURES.contains(it.code())
                    || (it.text().contains("No space left on device") && violation(it).isEmpty()))
        .findFirst()
        .map(it -> "TLC failed (" + oneLine(it.text()) + ")");
  }

  /** What is wrong with the specification or its configuration, and where. */
  Optional<String> mistake() {
    return messages
        .errors()
        .findFirst()
        .map(it -> it.code() == PARSING_FAILED ? parseError() : cause(it));
  }

  private Optional<BrokenRule> violation(Message error) {
    String said = error.text();
    return switch (error.code()) {
      case INITIAL_INVARIANT, INITIAL_PROPERTY -> {
        int state = said.indexOf(":\n");
        BrokenRule.Step first = new BrokenRule.Step("", "", variables(said.substring(state + 2)));
        String sentence = oneLine(said.substring(0, Math.max(0, state))) + ".";
        yield Optional.of(new BrokenRule(sentence, true, List.of(first), Optional.empty()));
      }
      case INVARIANT, ACTION_PROPERTY, POSTCONDITION -> traced(oneLine(said), true);
      case DEADLOCK -> traced("There is a deadlock: after the last step, none is possible.", true);
      case TEMPORAL_PROPERTY -> traced(oneLine(said), false);
      default -> {
        int at = said.indexOf(FAILED_ASSERTION);
        if (at < 0) {
          yield Optional.empty();
        }
        String where = place().map(it -> " at " + it).orElse("");
        String what = oneLine(said.substring(at + FAILED_ASSERTION.length()));
        yield traced("An assertion fails" + where + ": " + what + ".", true);
      }
    };
  }

  private Optional<BrokenRule> traced(String sentence, boolean finite) {
    List<BrokenRule.Step> trace = new ArrayList<>();
    for (String state : messages.all(STATE).toList()) {
      String heading = state.lines().findFirst().orElse("");
      if (!heading.startsWith(trace.size() + 1 + ":")) {
        break; // Another worker's trace follows.
      }
      Matcher action = ACTION.matcher(heading);
      boolean named = action.find();
      trace.add(
          new BrokenRule.Step(
              named ? action.group(1) : "",
              named ? "line " + action.group(2) + " of " + action.group(3) : "",
              variables(state.substring(heading.length()))));
    }
    Optional<String> ending =
        messages
            .last(STUTTERING)
            .map(it -> "Then nothing more happens, for ever.")
            .or(() -> messages.last(BACK_TO_STATE).map(TlcOutput::loop));
    return Optional.of(new BrokenRule(sentence, finite, trace, ending));
  }

  private static String loop(String said) {
    Matcher action = ACTION.matcher(said);
    int step = Integer.parseInt(said.substring(0, said.indexOf(':'))) - 1;
    return "Then %s leads back to %s, and so on for ever."
        .formatted(
            action.find() ? action.group(1) : "a step",
            step == 0 ? "the start" : "the state after step " + step);
  }

  /** A state is a conjunction with each variable at the start of a line, or one variable alone. */
  private static Map<String, String> variables(String state) {
    Map<String, String> values = new TreeMap<>();
    for (String conjunct : state.strip().split("(?m)^/\\\\ ", -1)) {
      int equals = conjunct.indexOf(" =");
      if (equals > 0) {
        values.put(conjunct.substring(0, equals), joined(conjunct.substring(equals + 2)));
      }
    }
    return values;
  }

  private String parseError() {
    int from = Math.max(0, text.indexOf("STARTMSG " + SANY_START));
    int to = Math.max(from, text.indexOf("@!@!@STARTMSG " + PARSING_FAILED));
    return oneLine(
        TlcMessages.unmarked(text.substring(text.indexOf('\n', from) + 1, to))
            .lines()
            .map(String::strip)
            .filter(line -> !PARSER_CHATTER.matcher(line).matches())
            .map(
                line ->
                    line.replaceFirst(
                        "^line (\\d+), col (\\d+) to .* of module (\\w+)$",
                        "Line $1, column $2 of $3:"))
            .map(line -> line.matches(".*[.:]") ? line : line + ".")
            .distinct()
            .collect(Collectors.joining("\n")));
  }

  private String cause(Message error) {
    String said =
        oneLine(
            error
                .text()
                .replaceFirst("(?s)^TLC threw an unexpected exception.*?\n: ", "")
                .replaceFirst("(at line \\d+)\n", "$1.\n"));
    return said + place().map(it -> " (at " + it + ")").orElse("");
  }

  /** The innermost expression that TLC was evaluating. */
  private Optional<String> place() {
    return messages.last(NESTED_EXPRESSIONS).stream()
        .flatMap(it -> PLACE.matcher(it).results())
        .map(it -> "line " + it.group(1) + ", column " + it.group(2) + " of " + it.group(3))
        .reduce((outer, inner) -> inner);
  }

  private static String joined(String lines) {
    return lines.lines().map(String::strip).collect(Collectors.joining(" ")).strip();
  }

  static String oneLine(String lines) {
    String line = joined(lines);
    return line.length() > LONGEST_CAUSE ? line.substring(0, LONGEST_CAUSE) + " ..." : line;
  }
}
