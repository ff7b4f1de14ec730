/** What the tests of the plug-ins share. */
@NullMarked
package io.mqlab.testsupport;

import org.jspecify.annotations.NullMarked;
