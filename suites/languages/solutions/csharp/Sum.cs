using System;

class Sum
{
    static int Main()
    {
        string[] words = Console.ReadLine().Split();
        if (words.Length == 2 && long.TryParse(words[0], out long first) && long.TryParse(words[1], out long second))
        {
            Console.WriteLine(first + second);
            return 0;
        }
        Console.Error.WriteLine("expected two numbers");
        return 1;
    }
}
