package io.mqlab.check.format;

import io.mqlab.check.Keyword;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * EDN's tokens, with line numbers. Reading is most of the cost of checking a long history, so
 * integers and keywords are recognised in the buffer, with nothing allocated for them.
 */
final class EdnScanner {
  static final int END = -1;
  static final int MAX_TOKEN_BYTES = 1000;
  static final int MAX_STRING_BYTES = 16 << 20;

  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+N?");
  private static final Pattern HEXADECIMAL = Pattern.compile("0x\\p{XDigit}+");
  private static final Pattern RATIO = Pattern.compile("[+-]?\\d+/\\d+");
  private static final boolean[] ENDS_TOKEN = new boolean[256];

  static {
    Arrays.fill(ENDS_TOKEN, 0, ' ' + 1, true);
    ",;\"()[]{}".chars().forEach(c -> ENDS_TOKEN[c] = true);
  }

  /** The text is not EDN. */
  static final class SyntaxException extends RuntimeException {
    final int line;

    SyntaxException(int line, String cause) {
      super(cause);
      this.line = line;
    }
  }

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private final Keyword[] keywords = new Keyword[1024];
  private final byte[][] spellings = new byte[keywords.length][];
  private int at;
  private int limit;
  private boolean drained;
  private int line = 1;
  private int lineOfLastToken = 1;
  private byte[] text = new byte[256];

  EdnScanner(InputStream in) {
    this.in = in;
  }

  int line() {
    return line;
  }

  /** The line on which the last thing that is not white space ended. */
  int lineOfLastToken() {
    return lineOfLastToken;
  }

  SyntaxException error(String cause) {
    return new SyntaxException(line, cause);
  }

  /** The next byte, or {@link #END}. */
  int peek() throws IOException {
    return at < limit || refill() ? buffer[at] & 0xff : END;
  }

  /** Passes the byte that was peeked at. */
  void skip() {
    at++;
  }

  /** Passes white space, commas and comments, and peeks at what follows. */
  int peekToken() throws IOException {
    // A token then lies whole in the buffer, and needs no more tests for its end.
    if (limit - at > 2 * MAX_TOKEN_BYTES) {
      if (buffer[at] == ',') {
        at++;
      }
      if (buffer[at] == ' ') {
        at++;
      }
      int c = buffer[at];
      if (c > ' ' && c != ',' && c != ';') {
        return c;
      }
    }
    return peekTokenAfterGap();
  }

  /**
   * As {@link #peekToken}, for a place where a long gap is usual. It also tops up the buffer, so
   * that the calls for the rest of an ordinary line never leave their fast path.
   */
  int peekNextLine() throws IOException {
    if (limit - at < 8 * MAX_TOKEN_BYTES) {
      refill();
    }
    return peekTokenAfterGap();
  }

  private int peekTokenAfterGap() throws IOException {
    while (true) {
      int c = peekOnLine();
      if (c == ';' || c == '\n' || c == '\r') {
        skipLine();
      } else {
        lineOfLastToken = c == END ? lineOfLastToken : line;
        return c;
      }
    }
  }

  /** As {@link #peekToken}, but stops at the end of the line or at a comment. */
  int peekOnLine() throws IOException {
    int c = peek();
    // A file that was being extended at a power cut can end in zero bytes.
    while (c == ' ' || c == ',' || c == '\t' || c == '\f' || c == 0) {
      at++;
      c = peek();
    }
    if (limit - at <= MAX_TOKEN_BYTES) {
      refill();
    }
    return c;
  }

  /** Passes the rest of the line and its end, and returns nothing of it. */
  void skipLine() throws IOException {
    int c = peek();
    while (c != END && c != '\n' && c != '\r') {
      at++;
      c = peek();
    }
    if (c != END) {
      at++;
      line++;
      if (c == '\r' && peek() == '\n') {
        at++;
      }
    }
  }

  /** The text up to the end of the line, which is not passed. */
  String restOfLine() throws IOException {
    int length = 0;
    for (int c = peek(); c != END && c != '\n' && c != '\r'; c = peek()) {
      length = put(length, c);
      at++;
    }
    return decode(text, 0, length).strip();
  }

  /** Reads a keyword, from its colon. */
  Keyword keyword() {
    int start = at + 1;
    int end = start;
    int hash = 0;
    while (end < limit && !ENDS_TOKEN[buffer[end] & 0xff]) {
      hash = 31 * hash + buffer[end++];
    }
    at = end;
    int slot = hash & (keywords.length - 1);
    if (spellings[slot] == null || !matches(spellings[slot], start, end)) {
      intern(slot, start, end);
    }
    return keywords[slot];
  }

  private boolean matches(byte[] bytes, int start, int end) {
    if (bytes.length != end - start) {
      return false;
    }
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] != buffer[start + i]) {
        return false;
      }
    }
    return true;
  }

  private void intern(int slot, int start, int end) {
    if (start == end) {
      throw error("a colon with no name after it");
    }
    keywords[slot] = new Keyword(token(start, end).intern());
    spellings[slot] = Arrays.copyOfRange(buffer, start, end);
  }

  /** Reads a plain natural number, or returns -1 and reads nothing if the token is not one. */
  long natural() {
    long n = 0;
    int end = at;
    for (int digit; end < limit && (digit = buffer[end] - '0') >= 0 && digit <= 9; end++) {
      n = 10 * n + digit;
    }
    if (end == at || end - at > 18 || (end < limit && !ENDS_TOKEN[buffer[end] & 0xff])) {
      return -1;
    }
    at = end;
    return n;
  }

  /** Reads nil, a boolean, any number, a character or a symbol. */
  @Nullable Object atom() {
    if (limit - at > 3
        && buffer[at] == 'n'
        && buffer[at + 1] == 'i'
        && buffer[at + 2] == 'l'
        && ENDS_TOKEN[buffer[at + 3] & 0xff]) {
      at += 3;
      return null;
    }
    String word = word();
    char first = word.charAt(word.length() > 1 && "+-".indexOf(word.charAt(0)) >= 0 ? 1 : 0);
    if (first >= '0' && first <= '9') {
      return number(word);
    }
    return switch (word) {
      case "nil" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> new Values.Literal(word);
    };
  }

  /** Reads a token as it stands. */
  String word() {
    int start = at;
    at += at + 1 < limit && buffer[at] == '\\' ? 2 : 0;
    while (at < limit && !ENDS_TOKEN[buffer[at] & 0xff]) {
      at++;
    }
    if (at == start) {
      throw error(
          at == limit
              ? "the file ends inside an operation"
              : "unexpected " + Values.brief(String.valueOf((char) buffer[at])));
    }
    return token(start, at);
  }

  private String token(int start, int end) {
    if (end - start > MAX_TOKEN_BYTES) {
      throw error("a name or number may have at most " + MAX_TOKEN_BYTES + " bytes");
    }
    return decode(buffer, start, end - start);
  }

  private @Nullable Object number(String word) {
    try {
      if (INTEGER.matcher(word).matches()) {
        return Values.canonical(new BigInteger(word.replace("N", "")));
      } else if (HEXADECIMAL.matcher(word).matches()) {
        return Values.canonical(new BigInteger(word.substring(2), 16));
      } else if (RATIO.matcher(word).matches()) {
        return new Values.Literal(word);
      } else if (word.endsWith("M")) {
        return new BigDecimal(word.substring(0, word.length() - 1)).stripTrailingZeros();
      }
      return new BigDecimal(word).doubleValue();
    } catch (NumberFormatException | ArithmeticException e) {
      throw error(Values.briefName(word) + " is not a number");
    }
  }

  /** Reads a string, from its opening quote. A raw one keeps its backslashes. */
  String string(boolean raw) throws IOException {
    int firstLine = line;
    int length = 0;
    boolean escaped = false;
    at++;
    for (int c = peek(); escaped || c != '"'; c = peek()) {
      if (c == END) {
        throw new SyntaxException(firstLine, "a string that begins here is never closed");
      }
      line += c == '\n' ? 1 : 0;
      lineOfLastToken = c > ' ' ? line : lineOfLastToken;
      length = put(length, c);
      escaped = !escaped && c == '\\';
      at++;
    }
    at++;
    String string = decode(text, 0, length);
    return raw || string.indexOf('\\') < 0 ? string : unescape(string);
  }

  private String unescape(String string) {
    StringBuilder out = new StringBuilder();
    int i = 0;
    while (i < string.length()) {
      char c = string.charAt(i++);
      if (c != '\\') {
        out.append(c);
        continue;
      }
      int known = "nrtbf\"\\/".indexOf(string.charAt(i));
      String unicode = string.substring(i, Math.min(i + 5, string.length()));
      if (known >= 0) {
        out.append("\n\r\t\b\f\"\\/".charAt(known));
        i++;
      } else if (unicode.matches("u\\p{XDigit}{4}")) {
        out.append((char) Integer.parseInt(unicode.substring(1), 16));
        i += 5;
      } else {
        throw error(
            "a string has the unknown escape \\"
                + Values.briefName(String.valueOf(string.charAt(i))));
      }
    }
    return out.toString();
  }

  private int put(int length, int c) {
    if (length == text.length) {
      if (length == MAX_STRING_BYTES) {
        throw error("a string may have at most 16 MiB");
      }
      text = Arrays.copyOf(text, 2 * length);
    }
    text[length] = (byte) c;
    return length + 1;
  }

  private String decode(byte[] bytes, int start, int length) {
    try {
      ByteBuffer slice = ByteBuffer.wrap(bytes, start, length);
      return StandardCharsets.UTF_8.newDecoder().decode(slice).toString();
    } catch (CharacterCodingException e) {
      throw error("this is not UTF-8 text; save the history as UTF-8, uncompressed");
    }
  }

  private boolean refill() throws IOException {
    if (!drained) {
      System.arraycopy(buffer, at, buffer, 0, limit - at);
      limit -= at;
      at = 0;
      limit += in.readNBytes(buffer, limit, buffer.length - limit);
      drained = limit < buffer.length;
    }
    return at < limit;
  }
}
