package io.mqlab.engine.record.app;

import io.mqlab.api.scenario.App;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The ids of one run's messages. They rise with the messages' numbers, and differ from those of any
 * other run, whose results may still be in the application's database.
 */
public final class MessageIds {
  // Ten digits that fit a 32-bit integer, and lie below any present time in seconds.
  private static final int LOWEST_NUMBER = 1_000_000_000;
  private static final int HIGHEST_FIRST_NUMBER = 1_600_000_000;
  // So that an id plus one, such as an invoice's own number, is not another message's.
  private static final int STRIDE = 7;

  private final App.IdForm form;
  private final String stem;
  private final int firstNumber;
  private final Pattern pattern;

  public MessageIds(App.IdForm form, long runId) {
    SplittableRandom random = new SplittableRandom(runId);
    this.form = form;
    this.firstNumber = random.nextInt(LOWEST_NUMBER, HIGHEST_FIRST_NUMBER);
    StringBuilder letters = new StringBuilder("m");
    random.ints(7, 'a', 'z' + 1).forEach(letters::appendCodePoint);
    String hex =
        HexFormat.of().toHexDigits(random.nextLong())
            + HexFormat.of().toHexDigits(random.nextInt());
    this.stem =
        form == App.IdForm.UUID
            ? hex.replaceFirst("(.{8})(.{4})(.{3})(.{3})(.{4}).*", "$1-$2-4$3-a$4-$5")
            : letters.toString();
    this.pattern =
        form == App.IdForm.NUMBER
            ? Pattern.compile("(?<!\\d)0*+(1(?:[0-6]\\d|7[0-4])\\d{7})(?!\\d)")
            : Pattern.compile(stem.replace("-", "-?") + "(\\d{8})", Pattern.CASE_INSENSITIVE);
  }

  public String of(int message) {
    return form == App.IdForm.NUMBER
        ? Integer.toString(firstNumber + message * STRIDE)
        : stem + StringUtils.leftPad(Integer.toString(message), 8, '0');
  }

  /** Gives the number of each id in the text, in order. It may be one that was never sent. */
  public void find(CharSequence text, IntConsumer found) {
    for (Matcher id = pattern.matcher(text); id.find(); ) {
      int digits = Integer.parseInt(id.group(1));
      if (form != App.IdForm.NUMBER) {
        found.accept(digits);
      } else if (digits >= firstNumber && (digits - firstNumber) % STRIDE == 0) {
        found.accept((digits - firstNumber) / STRIDE);
      }
    }
  }
}
