/** The commands that search, compare, diagnose and clean. */
@NullMarked
package io.mqlab.cli.study;

import org.jspecify.annotations.NullMarked;
