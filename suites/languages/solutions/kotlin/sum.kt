import kotlin.system.exitProcess

fun main() {
    val numbers = readLine()!!.split(" ").mapNotNull { it.toLongOrNull() }
    if (numbers.size != 2) {
        System.err.println("expected two numbers")
        exitProcess(1)
    }
    println(numbers.sum())
}
