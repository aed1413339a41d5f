/** Real servers for tests: each is started on a free port with a folder of its own. */
@NullMarked
package dev.millrace.testservers;

import org.jspecify.annotations.NullMarked;
