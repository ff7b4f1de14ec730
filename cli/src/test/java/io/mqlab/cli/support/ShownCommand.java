package io.mqlab.cli.support;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A command line as the manual or a help text shows it.
 *
 * @param words its arguments, as a shell would pass them
 * @param whole false for a mention in a sentence, which may leave out what is required
 */
public record ShownCommand(String place, List<String> words, boolean whole) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");
  private static final Pattern MENTION = Pattern.compile("`(?:\\./)?mqlab ([^`]+)`");
  private static final Pattern LINE =
      Pattern.compile("(?m)^ *(?:[-$] )?(?:run: )?(?:\\w+=\\S+ )*(?:\\S*/)?mqlab (.+)");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+");

  public static Stream<ShownCommand> inPage(String place, String markdown) {
    Stream<ShownCommand> mentions =
        MENTION
            .matcher(BLOCK.matcher(markdown).replaceAll(""))
            .results()
            .map(it -> new ShownCommand(place, split(it.group(1)), false));
    return Stream.concat(blocks(markdown).flatMap(block -> inLines(place, block)), mentions);
  }

  public static Stream<ShownCommand> inLines(String place, String lines) {
    return LINE.matcher(lines.replace("\\\n", " "))
        .results()
        .map(it -> new ShownCommand(place, split(it.group(1)), true));
  }

  public static Stream<String> blocks(String markdown) {
    return BLOCK.matcher(markdown).results().map(it -> it.group(2));
  }

  /** Whether the reader must first fill in a word in capitals, or the shell a variable. */
  public boolean hasBlanks() {
    return words.stream()
        .anyMatch(word -> word.matches(".*(\\b[A-Z]{3,}\\b|\\$|\\.\\.\\.).*|[A-Z]"));
  }

  private static List<String> split(String line) {
    return WORD.matcher(line)
        .results()
        .map(MatchResult::group)
        .takeWhile(word -> !word.matches("2?[#>|&;].*"))
        .map(word -> word.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
        .toList();
  }

  @Override
  public String toString() {
    return place + ": mqlab " + String.join(" ", words);
  }
}
